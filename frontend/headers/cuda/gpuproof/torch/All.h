// PyTorch, and the headers of the standard library that programs get through it.
#pragma once

#include "Bindings.h"
#include "Dispatch.h"
#include "Streams.h"

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstring>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <sstream>
#include <unordered_map>
