#ifndef EVENLY_COLLECT_H
#define EVENLY_COLLECT_H

#include "base.h"

#endif
