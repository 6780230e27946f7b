#ifndef TW_DENSE_KERNELS_SURVEY_H
#define TW_DENSE_KERNELS_SURVEY_H

#include "dense/kernels/view.h"

#define survey_columns TW_VARIANT(tw_survey_columns)
void survey_columns(const tw_survey *survey);

#endif
