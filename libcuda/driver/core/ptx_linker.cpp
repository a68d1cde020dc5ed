// It needs only the outline of each text: where a top-level statement ends, its linkage, and its name.
#include "cuda/core/ptx_linker.hpp"

#include <algorithm>
#include <cctype>

#include "cuda/core/library.hpp"

namespace warpsim::cuda {
namespace {

using Words = std::vector<std::string_view>;

bool is_in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '%' || c == '.';
}

bool is_name(std::string_view word) {
  return is_in_word(word[0]) && word[0] != '.' && std::isdigit(static_cast<unsigned char>(word[0])) == 0;
}

/// Words, strings and single characters, white space among them. Comments are dropped.
Words words_of(std::string_view text) {
  Words words;
  while (!text.empty()) {
    const auto through = [&](std::string_view end, Size from) {
      return std::min(text.find(end, from), text.size() - end.size()) + end.size();
    };
    if (text.starts_with("//") || text.starts_with("/*")) {
      text.remove_prefix(text[1] == '/' ? through("\n", 0) : through("*/", 2));
      words.emplace_back("\n");
      continue;
    }
    const Size length = text[0] == '"'
                            ? through("\"", 1)
                            : std::max<Size>(std::ranges::find_if_not(text, is_in_word) - text.begin(), 1);
    words.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return words;
}

struct Statement {
  bool has(std::string_view word) const {
    return std::find(words.begin(), words.begin() + head, word) != words.begin() + head;
  }
  bool is_function() const { return has(".func") || has(".entry"); }
  bool is_definition() const { return is_function() ? words.back() == "}" : !has(".extern"); }
  bool is_weak() const { return has(".weak") || has(".common"); }
  bool is_local() const { return !name.empty() && !has(".visible") && !has(".extern") && !is_weak(); }

  Words words;
  std::string_view name;
  Size head = 0;  ///< The words before its name.
};

Statement statement_at(const Words& words, Size& at) {
  const std::string_view first = words[at];
  const bool is_line =
      first == ".version" || first == ".target" || first == ".address_size" || first == ".file";
  Statement statement;
  for (int depth = 0; at < words.size();) {
    const std::string_view word = words[at++];
    if (depth == 0 && !is_line && statement.name.empty()) {
      statement.head = statement.words.size();
      if (is_name(word)) statement.name = word;
    }
    statement.words.push_back(word);
    depth += (word == "{" || word == "(") - (word == "}" || word == ")");
    const bool ends_body = word == "}" && (first == ".section" || statement.is_function());
    if (is_line ? word == "\n" : depth == 0 && (word == ";" || ends_body)) break;
  }
  return statement;
}

std::vector<Statement> statements_of(std::string_view text) {
  const Words words = words_of(text);
  std::vector<Statement> statements;
  for (Size at = 0; at < words.size();) {
    if (std::isspace(static_cast<unsigned char>(words[at][0])) != 0) {
      ++at;
    } else {
      statements.push_back(statement_at(words, at));
    }
  }
  return statements;
}

class Linker {
 public:
  void add(std::string_view text) {
    const std::vector<Statement> statements = statements_of(text);
    renamed_.clear();
    first_file_ = files_;
    for (const Statement& each : statements) {
      if (each.is_local() && symbols_.contains(std::string(each.name)))
        renamed_[each.name] = std::string(each.name) + "$" + std::to_string(texts_);
    }
    for (const Statement& each : statements) add(each);
    ++texts_;
  }

  /// Whatever a definition names is declared before it.
  std::string finish() const {
    std::string declarations, variables, functions;
    for (const std::string& name : order_) {
      const Symbol& symbol = symbols_.at(name);
      declarations += symbol.declaration;
      (symbol.is_function ? functions : variables) += symbol.definition;
    }
    return header_ + declarations + variables + functions + trailer_;
  }

 private:
  struct Symbol {
    std::string declaration, definition;
    bool is_function = false, is_weak = false;
  };

  /// With the text's own names and files made distinct from those of others.
  std::string text_of(const Statement& statement, bool is_prototype = false) {
    std::string text;
    bool expects_file = false;
    for (const std::string_view word : statement.words) {
      if (is_prototype && word == "{") return text + ";\n";
      if (expects_file && is_in_word(word[0])) {
        const Uint64 file = first_file_ + std::strtoull(std::string(word).c_str(), nullptr, 10);
        files_ = std::max(files_, file);
        text += std::to_string(file);
        expects_file = false;
        continue;
      }
      expects_file |= word == ".file" || word == ".loc" || word == "inlined_at";
      const auto other = renamed_.find(word);
      text += other != renamed_.end() ? other->second : word;
    }
    return text + "\n";
  }

  void add(const Statement& statement) {
    const std::string_view first = statement.words[0];
    if (first == ".section") return;
    if (statement.name.empty()) {
      if (first == ".file") trailer_ += text_of(statement);
      if (first != ".file" && texts_ == 0) header_ += text_of(statement);
      return;
    }
    const auto other = renamed_.find(statement.name);
    const std::string name(other != renamed_.end() ? other->second : statement.name);
    Symbol& symbol = symbols_[name];
    if (!statement.is_definition()) {
      if (!symbol.definition.empty() || !symbol.declaration.empty()) return;
      symbol.declaration = text_of(statement);
      return order_.push_back(name);
    }
    if (!symbol.definition.empty() && statement.is_weak()) return;
    if (!symbol.definition.empty() && !symbol.is_weak)
      fail(Result::invalid_ptx, "device code that is linked defines " + name + " twice");
    // A variable's initialiser may name those that its own text defined before it.
    std::erase(order_, name);
    order_.push_back(name);
    symbol = {statement.is_function() ? text_of(statement, true) : "", text_of(statement),
              statement.is_function(), statement.is_weak()};
  }

  std::map<std::string, Symbol> symbols_;
  std::vector<std::string> order_;
  std::string header_, trailer_;
  std::map<std::string_view, std::string> renamed_;
  Uint64 texts_ = 0, files_ = 0, first_file_ = 0;
};

}  // namespace

std::string link_ptx(std::vector<std::string> texts) {
  if (texts.size() == 1) return std::move(texts[0]);
  Linker linker;
  for (const std::string& text : texts) linker.add(text);
  return linker.finish();
}

}  // namespace warpsim::cuda
