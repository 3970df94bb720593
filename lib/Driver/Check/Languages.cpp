//===- Languages.cpp - The front ends -------------------------------------===//

#include "ts/Driver/Check/Languages.h"
#include "ts/Driver/Check/Config.h"
#include "ts/Frontend/SimpleC/SimpleC.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/TextFormat.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using Lowered = Expected<std::unique_ptr<Module>>;

static Lowered lowerScript(const InputFile &File, const CheckConfig &) {
  return tinyscript::lowerScript(File.Source);
}

static Lowered readIR(const InputFile &File, const CheckConfig &) {
  return parseModule(File.Source);
}

static Lowered lowerC(const InputFile &File, const CheckConfig &Config) {
  c::CompileOptions Options = Config.Compilation;
  llvm::erase(Options.Unlinked, File.Source.getName());
  return c::requestLowering("ts-cc", File.Source.getName(),
                            File.Source.getText(), Options);
}

static Lowered lowerSimpleC(const InputFile &File, const CheckConfig &Config) {
  return simplec::lower(File.Source, Config.SimpleCRules);
}

static Lowered liftExecutable(const InputFile &File,
                              const CheckConfig &Config) {
  return c::requestLowering("ts-lift", File.Source.getName(), File.Bytes,
                            Config.Compilation);
}

/// A script may start with the name `tsir`, but no number can follow that.
static bool hasIRHeader(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  for (Text = Text.ltrim(); Text.starts_with(";"); Text = Text.ltrim())
    Text = Text.substr(Text.find_first_of("\r\n"));
  if (!Text.consume_front("tsir ") && !Text.consume_front("tsir\t"))
    return false;
  Text = Text.ltrim(" \t");
  return !Text.empty() && llvm::isDigit(Text.front());
}

static bool hasELFMagic(StringRef Bytes) {
  return Bytes.starts_with("\177ELF");
}

ArrayRef<Language> ts::getLanguages() {
  static constexpr std::array<StringRef, 3> CourseWords{"CORRECT", "INCORRECT",
                                                        "UNKNOWN"};
  static constexpr StringRef SimpleCStandards[] = {"simplec"};
  static constexpr StringRef CStandards[] = {
      "c89",   "c90",   "c99",   "c11",   "c17",   "c23",
      "gnu89", "gnu90", "gnu99", "gnu11", "gnu17", "gnu23"};
  static constexpr Language Languages[] = {
#define TS_LANGUAGE(Word, FrontEnd, ...)                                       \
  {.Name = Word, .Lower = FrontEnd, __VA_ARGS__},
#include "ts/Driver/Check/Languages.def"
  };
  return Languages;
}

static const Language *findByExtension(StringRef Path) {
  if (Path.ends_with(c::CompileCommands))
    Path = ".c";
  for (const Language &L : getLanguages())
    for (StringRef Extension : {L.Extension, L.OtherExtension})
      if (!Extension.empty() && Path.ends_with_insensitive(Extension))
        return &L;
  return nullptr;
}

const Language *CheckConfig::findLanguage(StringRef Path,
                                          StringRef Contents) const {
  const Language *Found = Lang ? Lang : findByExtension(Path);
  // An executable goes by its magic bytes, whatever its name.
  if (!Lang && GoesByContents)
    for (const Language &L : getLanguages())
      if ((!Found || L.IsMachineCode) && L.Recognizes && L.Recognizes(Contents))
        return &L;
  if (!Found && Path == "-")
    return LangOfStandard ? LangOfStandard : &getLanguages().front();
  // -std chooses among the languages that share an extension.
  if (LangOfStandard && Found == findByExtension(LangOfStandard->Extension))
    return LangOfStandard;
  return Found;
}

Expected<std::string> InputFile::readContents(StringRef Path,
                                              const CheckConfig &Config) {
  const Language *Known = Config.Lang ? Config.Lang : findByExtension(Path);
  return readFile(Path, Known ? Known->MaxBytes : c::MaxGeneratedBytes);
}

Expected<InputFile> InputFile::create(StringRef Name,
                                      Expected<std::string> Contents,
                                      const CheckConfig &Config) {
  if (!Contents)
    return Contents.takeError();
  const Language *Lang = Config.findLanguage(Name, *Contents);
  if (!Lang)
    return makeError(Name, {},
                     "cannot tell the language from the file's extension; name "
                     "it with -x, as in -x tinyscript");
  if (Lang->IsMachineCode)
    return InputFile{llvm::cantFail(SourceFile::create(Name, "")), Lang,
                     std::move(*Contents)};
  Expected<SourceFile> Source =
      SourceFile::create(Name, std::move(*Contents), Lang->MaxBytes);
  if (!Source)
    return Source.takeError();
  return InputFile{std::move(*Source), Lang};
}
