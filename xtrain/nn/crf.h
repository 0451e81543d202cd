#pragma once

#include <ATen/core/Tensor.h>
#include "xtrain/nn/packing.h"
#include "xtrain/nn/tensor.h"
#include "xtrain/text/token.h"

namespace xtrain::ops {

// [sentences]: the log-probability of each sentence's labels under a linear-chain CRF (Lafferty et
// al., 2001). `scores` is [rows, labels]. `transitions` is [labels + 1, labels + 1], from a row's
// label to a column's; the last stands for the sentence's edges. A negative label is not known, and
// every path through its row counts.
Tensor crf_log_probs(const Tensor& scores, const Tensor& transitions, TokenSpan labels,
                     const Packing& rows);

}  // namespace xtrain::ops
