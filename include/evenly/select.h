#ifndef EVENLY_SELECT_H
#define EVENLY_SELECT_H

#include "base.h"

#endif
