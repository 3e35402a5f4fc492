// Built in, as part of the header that extensions include.
#pragma once

#include "extension.h"
