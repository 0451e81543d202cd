#pragma once

#include "xtrain/formats/sentence.h"

// Keeps the right answers in an input that is scored from the model, and from its output.

namespace xtrain {

// Hides the gold values of the predicted columns. An attribute becomes "NAME=", so that its
// prediction takes the same place in MISC.
void hide_annotation(const ColumnNames& predicted, Sentence& sentence);

// Erases all but the text and the predicted columns.
void keep_only_predicted(const ColumnNames& predicted, Sentence& sentence);

}  // namespace xtrain
