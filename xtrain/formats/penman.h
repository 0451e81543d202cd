#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "xtrain/formats/graph.h"
#include "xtrain/text/records.h"

namespace xtrain {

// PENMAN notation: (w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b)).

// Input to a parser may give a `# ::snt` comment alone, which is read as a graph without nodes.
enum class Graphs : uint8_t { required, optional };

// Reads the next graph with its comments, or returns false at the end. Graphs need no blank line
// between them. Comments with neither a graph nor a sentence, such as a file's header, are skipped.
bool read_graph_block(LineSource& source, Record& record, Graphs graphs = Graphs::required);

// Throws a RecordError. A symbol is a re-entrancy if it is a variable anywhere in the graph.
Graph parse_penman(std::string_view record, Graphs graphs = Graphs::required);

// The comments, then a line for the top and one for each edge.
std::vector<std::string> write_penman(const Graph& graph);

}  // namespace xtrain
