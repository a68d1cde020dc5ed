// Reads the notation of forms/, and writes kernels.
#include "vectors/harness/form.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace warpsim::vectors {
namespace {

std::vector<std::string> pieces_of(const std::string& text, char separator) {
  std::vector<std::string> pieces(1);
  for (const char letter : text)
    letter == separator ? void(pieces.emplace_back()) : pieces.back().push_back(letter);
  return pieces;
}

/// Takes each alternative of the first `<a|b>` in turn. `$N` repeats what the Nth one took.
void expand(const std::string& pattern, char group, std::vector<std::string>& texts) {
  const std::size_t open = pattern.find('<'), close = pattern.find('>');
  if (open == std::string::npos) return texts.push_back(pattern);
  for (const std::string& choice : pieces_of(pattern.substr(open + 1, close - open - 1), '|')) {
    std::string text = std::string(pattern).replace(open, close - open + 1, choice);
    for (std::size_t at; (at = text.find({'$', group})) != std::string::npos;) text.replace(at, 2, choice);
    expand(text, group + 1, texts);
  }
}

/// The types among a statement's modifiers.
std::vector<std::string> types_in(const std::string& statement) {
  std::istringstream words(statement);
  std::string opcode;
  while (words >> opcode && opcode.starts_with('@')) {
  }
  std::vector<std::string> types = pieces_of(opcode, '.');
  std::erase_if(types, [](const std::string& word) {
    return word != "pred" && word != "bf16" &&
           !(word.find_first_of("bsuf") == 0 && word.find_first_not_of("0123456789", 1) == word.npos);
  });
  return types;
}

/// Turns each `%role` or `%role.type` into a register of its own.
void name_operands(std::string& statement, const std::string& role, const std::string& default_type,
                   std::vector<std::string>& types) {
  for (std::size_t at = 0; (at = statement.find(role, at)) != std::string::npos; ++at) {
    const std::size_t start = at + role.size(),
                      end = std::min(statement.find_first_of(" ,|}", start), statement.size());
    types.push_back(end > start ? statement.substr(start + 1, end - start - 1) : default_type);
    statement.replace(start, end - start, std::to_string(types.size() - 1));
  }
}

Form make_form(const std::string& text) {
  Form form{.text = text};
  for (std::string statement : pieces_of(text, ';')) {
    std::vector<std::string> types = types_in(statement);
    if (types.empty()) types.emplace_back();
    name_operands(statement, "%out", types.front(), form.outputs);
    name_operands(statement, "%in", types.back(), form.inputs);
    form.body += statement + ";\n";
  }
  return form;
}

}  // namespace

std::vector<Form> read_forms(const std::filesystem::path& file) {
  std::ifstream lines(file);
  std::vector<Form> forms;
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    const std::size_t tolerance = line.find(" ~ ");
    std::vector<std::string> texts;
    expand(line.substr(0, tolerance), '1', texts);
    for (const std::string& text : texts) {
      Form& form = forms.emplace_back(make_form(text));
      if (tolerance != std::string::npos)
        std::istringstream(line.substr(tolerance + 3)) >> form.ulps >> form.absolute;
    }
  }
  return forms;
}

std::vector<std::string> form_files(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

unsigned register_bits(const std::string& type) {
  return type.ends_with("64") ? 64 : type.ends_with("16") || type.ends_with("8") ? 16 : 32;
}

std::string kernel_for(const Form& form, const std::string& name) {
  std::string text = fmt::format(R"(.entry {}(.param .u64 .ptr .global .align 8 inputs,
  .param .u64 .ptr .global .align 8 outputs, .param .u64 .ptr .global .align 16 scratch) {{
.reg .b32 %index, %size, %t32; .reg .b64 %from, %to, %t64, %global, %shared, %local;
.reg .pred %tpred; .reg .f32 %tf32; .reg .f64 %tf64;
mov.u32 %index, %ctaid.x; mov.u32 %size, %ntid.x; mov.u32 %t32, %tid.x; mad.lo.u32 %index, %index, %size, %t32;
ld.param.u64 %from, [inputs]; mad.wide.u32 %from, %index, 8, %from;
ld.param.u64 %to, [outputs]; mad.wide.u32 %to, %index, 8, %to;
ld.param.u64 %global, [scratch]; mad.wide.u32 %global, %index, 16, %global;
)",
                                 name);
  if (form.body.find("%shared") != std::string::npos) {
    text += fmt::format(".shared .align 16 .b8 slots[{}];\n", 16 * group_size);
    text += "mov.u64 %shared, slots; mad.wide.u32 %shared, %t32, 16, %shared;\n";
  }
  if (form.body.find("%local") != std::string::npos)
    text += ".local .align 16 .b8 slot[16]; mov.u64 %local, slot;\n";

  constexpr std::size_t stride = 8 * case_count;
  for (std::size_t i = 0; i < form.inputs.size(); ++i) {
    text += form.inputs[i] == "pred"
                ? fmt::format(
                      ".reg .pred %in{0}; ld.global.b32 %t32, [%from+{1}]; setp.ne.b32 %in{0}, %t32, 0;\n", i,
                      i * stride)
                : fmt::format(".reg .b{2} %in{0}; ld.global.b{2} %in{0}, [%from+{1}];\n", i, i * stride,
                              register_bits(form.inputs[i]));
  }
  std::string stores;
  for (std::size_t i = 0; i < form.outputs.size(); ++i) {
    if (form.outputs[i] == "pred") {
      text += fmt::format(".reg .pred %out{};\n", i);
      stores += fmt::format("selp.b32 %t32, 1, 0, %out{}; st.global.b32 [%to+{}], %t32;\n", i, i * stride);
    } else {
      text += fmt::format(".reg .b{} %out{};\n", register_bits(form.outputs[i]), i);
      stores +=
          fmt::format("st.global.b{} [%to+{}], %out{};\n", register_bits(form.outputs[i]), i * stride, i);
    }
  }
  return text + form.body + stores + "ret;\n}\n";
}

}  // namespace warpsim::vectors
