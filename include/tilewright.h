/* Tilewright: numerical kernels that move less data. Each header below is the manual of its part.
 */
#ifndef TILEWRIGHT_H
#define TILEWRIGHT_H

#include "tilewright/base.h"
#include "tilewright/dense.h"
#include "tilewright/io.h"
#include "tilewright/loops.h"
#include "tilewright/machine.h"
#include "tilewright/solve.h"
#include "tilewright/sparse.h"
#include "tilewright/stencil.h"
#include "tilewright/transport.h"
#include "tilewright/transport_cases.h"
#include "tilewright/transport_output.h"
#include "tilewright/wind_files.h"

#endif
