#ifndef EVENLY_RISK_H
#define EVENLY_RISK_H

#include "base.h"

#endif
