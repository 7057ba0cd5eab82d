#ifndef EVENLY_TUNE_H
#define EVENLY_TUNE_H

#include "base.h"

#endif
