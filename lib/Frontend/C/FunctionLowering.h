//===- FunctionLowering.h - Lowering one C function -------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_FUNCTIONLOWERING_H
#define TS_LIB_FRONTEND_C_FUNCTIONLOWERING_H

#include "Linker.h"
#include "ts/Frontend/CFamily/Arithmetic.h"
#include "ts/IR/Contracts.h"

namespace ts::c {
struct PrintedField;

void lowerFunction(Unit &U, const Instance &Called);

/// The name of the function that \p S calls, if it is a direct call.
StringRef getCalleeName(const clang::Stmt *S);
/// What a function means to a verifier, by its name.
enum class CallRole { Ordinary, Asserts, Assumes, Fails, Exits };
CallRole getRole(const clang::FunctionDecl &Callee, const Dialect &Rules);
/// A variable that outlives \p Code, and that it or its callees assign to;
/// or, if \p CountsAddresses, take the address of.
const clang::VarDecl *findChangedVariable(Linker &Whole,
                                          const clang::Stmt *Code,
                                          bool CountsAddresses = true);
/// The variable that \p S assigns to, or takes the address of, if any.
const clang::VarDecl *getAssigned(const clang::Stmt *S);
/// Whether \p E is a string literal, or a parameter that can only hold one in a
/// program without memory.
bool isMessage(const clang::Expr *E);
/// The name of the standard stream that \p E is, or nothing.
StringRef getStreamName(const clang::Expr *E);
/// None, unless \p S is a block.
ArrayRef<clang::Stmt *> getStatements(const clang::Stmt *S);
/// The array that \p E is an element of; or null, if it indexes a pointer.
const clang::Expr *getIndexedArray(const clang::ArraySubscriptExpr *E);
/// What \p S takes the address of, if anything.
const clang::Expr *getAddressed(const clang::Stmt *S);
/// The struct that \p E merely reads, if that is what it does.
const clang::Expr *getCopiedRecord(const clang::Expr *E);
/// Visits \p Root and all below it, in order, except below what \p Visit
/// rejects.
void walk(const clang::Stmt *Root,
          function_ref<bool(const clang::Stmt *)> Visit);

/// What \p S calls directly, if one of the program's files defines that.
const clang::FunctionDecl *findCalledDefinition(Linker &Whole,
                                                const clang::Stmt *S);
/// Visits \p Root, and then the body of each function that it can call.
void walkWithCallees(
    Linker &Whole, const clang::Stmt *Root,
    function_ref<void(const clang::Stmt *, bool IsInRoot)> Visit);

class FunctionLowering {
public:
  /// The value of an expression: one for each leaf of its type.
  using Values = SmallVector<Value *, 1>;
  using Statements = ArrayRef<clang::Stmt *>;

  FunctionLowering(Unit &U, const Instance &Called, Function &F);
  void lowerBody(Statements Body);
  /// States \p Clauses around a call to \p Body.
  void lowerContract(Statements Clauses, Function &Body);

private:
  /// An object, or a part of one. It has either leaves or an address.
  struct Place {
    ArrayRef<Cell> Leaves;
    /// Which element, if it lies within an array.
    Value *Index = nullptr;
    Value *Address = nullptr;
    /// Of a bit-field. The first is counted from the address.
    unsigned BitOffset = 0, BitWidth = 0;
    /// Whether nothing in the program decides what a volatile read gives: it is
    /// in a variable that no file defines, or a pointer may have no object.
    enum : uint8_t { Never, Maybe, Always } IsDevice = Never;
  };
  /// What a block has declared, or has made room for.
  struct Local {
    /// Null for a temporary, whose pointer is null while it has no object.
    const clang::VarDecl *Variable = nullptr;
    /// Holds the pointer to its object, if it is in memory.
    Slot *Pointer = nullptr;
    ArrayRef<Cell> Leaves;
    /// Set if it is a constant that a pointer may lead to.
    Slot *Guard = nullptr;
    /// What was in scope before it, and how much that is.
    const Local *Outer = nullptr;
    unsigned Depth = 0;
  };
  /// One end of a jump, and the last of what is in scope there.
  struct Position {
    BasicBlock *Block = nullptr;
    const Local *Scope = nullptr;
  };
  /// A variable that moves one way while a loop or a recursion goes on.
  struct VariantPart {
    const clang::VarDecl *Variable = nullptr;
    bool Rises = false, IsSigned = false;
    /// Of a loop: its value when the iteration began, and where it is heading.
    Slot *Old = nullptr, *Limit = nullptr;
  };
  using Variant = SmallVector<VariantPart, 2>;

  // Objects.cpp
  bool isSupported(clang::QualType T, clang::SourceLocation Where);
  bool isSupported(const clang::Expr *E);
  Place createSlots(clang::QualType T, StringRef Name);
  Place lowerPlace(const clang::Expr *E, bool MayBePastEnd = false);
  Place getVariable(const clang::VarDecl &Variable, const clang::Expr *Use);
  Place lowerElement(const clang::ArraySubscriptExpr *E, bool MayBePastEnd);
  Place lowerTemporary(const clang::Expr *E, bool NeedsAddress);
  Place getElement(Place Array, Value *Index, uint64_t Length);
  Place getMember(Place Struct, const clang::FieldDecl *Field);
  Value *getCellIndex(Value *Outer, uint64_t Length, Value *Inner);
  Value *copyElements(Value *To, Value *ToIndex, Value *From, Value *FromIndex,
                      uint64_t Length);
  Values load(const Place &From, clang::QualType T);
  /// \returns what the place then holds, which for a bit-field may be less.
  Values store(const Place &To, clang::QualType T, ArrayRef<Value *> Contents);
  void initialize(const Place &Object, clang::QualType T,
                  const clang::Expr *Init);
  Value *fitToBitField(const Place &At, clang::QualType T, Value *V);
  Values trim(Values Contents, clang::QualType T);
  Values getZeros(clang::QualType T);
  Values choose(clang::QualType T, StringRef Name);

  // Memory.cpp
  Value *advance(Value *Pointer, uint64_t Bytes);
  Value *loadScalar(const Place &From, clang::QualType T, bool IsWhole);
  void storeScalar(const Place &To, clang::QualType T, Value *V);
  /// Visits each scalar within an object of the flat type \p T, with its leaf
  /// and its index in that.
  using ScalarVisitor = function_ref<void(const Place &, clang::QualType,
                                          size_t Leaf, uint64_t Index)>;
  void forEachScalar(const Place &Object, clang::QualType T, size_t Leaf,
                     uint64_t Index, ScalarVisitor Visit);
  Values loadFromMemory(const Place &From, clang::QualType T);
  void storeToMemory(const Place &To, clang::QualType T,
                     ArrayRef<Value *> Contents);
  Values readDevice(const Place &At, clang::QualType T);
  Slot *getStrayFlag();
  void noteIfStray(Value *Pointer);
  /// Runs \p Access unless \p At is a device. \returns its result, or any
  /// value.
  Values accessUnlessDevice(const Place &At, clang::QualType T, bool Reads,
                            function_ref<Values()> Access);
  /// Copies an aggregate that lies in memory. \returns false if one is not.
  bool assignInMemory(const Place &To, const clang::Expr *From);
  void checkOverlap(Value *To, Value *From, Value *Size);
  /// Evaluates \p E, whose value is not needed.
  void lowerForEffect(const clang::Expr *E);
  void initializeMemory(Value *Address, clang::QualType T,
                        const clang::Expr *Init);

  // Padding.cpp
  /// The offsets of the bytes of a small \p T that belong to no member.
  SmallVector<uint64_t> findPadding(clang::QualType T);
  void forgetPadding(Value *Address, clang::QualType T);
  /// What follows the member that \p Union gives a value.
  void forgetRestOfUnion(Value *Address, const InitializedPart &Union);
  void forgetByte(Value *Address, uint64_t Offset);

  // Initialization.cpp
  void copy(Value *To, Value *From, Value *Length);
  void fill(Value *To, Value *Byte, Value *Length);
  void noteUnwritten(Value *Object);
  void noteWrite(const Place &To, Value *Bytes);
  /// \p IsWhole if the scalar is read only as a part of its struct.
  void noteRead(const Place &From, clang::QualType T, bool IsWhole);
  void watchIf(Value *Holds, Value *Byte);
  Value *isWatched(const Place &At, Value *Bytes);
  Value *getDistanceToWatched(Value *From);

  // Scopes.cpp
  const Local &enterScope(Local New);
  const Local &declare(const clang::VarDecl &Variable);
  /// Gives \p L an object, or arbitrary contents.
  void beginLife(const Local &L);
  /// Frees what is in scope, back to \p Outer.
  void endLives(const Local *Inner, const Local *Outer);
  void leaveScope(const Local *Outer);
  void freeUnlessNull(Slot *Pointer);
  /// It lives until the end of the block, or until it is made again.
  Value *createTemporary(Value *Size, uint64_t Alignment, StringRef Name);
  Value *createTemporary(clang::QualType T, StringRef Name = "tmp");
  Value *lowerAlloca(const clang::CallExpr *E);
  void requireRoom(Value *Fits);
  void checkLengthOnStack(Value *Length, bool IsSigned, clang::QualType T);
  void checkSizeOnStack(clang::QualType T);
  void evaluateLengths(clang::QualType T, bool IsOnStack = false);
  Value *getLength(const clang::VariableArrayType &Array);
  Value *getSize(clang::QualType T);
  void declareAhead(Statements Body);
  void lowerDeclaration(const clang::VarDecl *Variable);

  // Expressions.cpp
  Values lower(const clang::Expr *E);
  Values dispatch(const clang::Expr *E);
  Value *lowerScalar(const clang::Expr *E);
  Value *lowerInteger(const clang::Expr *E);
  Value *lowerTruth(const clang::Expr *E);
  bool canSpeculate(const clang::Stmt *S, unsigned Depth = 0);
  Value *convert(Value *V, clang::QualType From, clang::QualType To);
  /// \p To belongs to \p Home, which may be another file.
  Value *convert(Value *V, clang::QualType From, clang::QualType To,
                 Unit &Home);
  /// Between integers and pointers.
  Value *coerce(Value *V, bool IsSigned, Type To);
  Values lowerCast(const clang::CastExpr *E);
  Values lowerUnary(const clang::UnaryOperator *E);
  Values lowerIncrement(const clang::UnaryOperator *E);
  Values lowerBinary(const clang::BinaryOperator *E);
  Values lowerAssignment(const clang::BinaryOperator *E);
  Value *lowerLogical(const clang::BinaryOperator *E);
  Value *applyOperator(clang::BinaryOperatorKind Kind, Value *Left,
                       clang::QualType LeftType, Value *Right,
                       const clang::BinaryOperator *E);
  Values lowerConditional(const clang::AbstractConditionalOperator *E);
  Values lowerStatementExpression(const clang::StmtExpr *E);
  Values unsupported(const clang::Expr *E, const Twine &Feature);

  // Order.cpp
  /// Runs \p Lower, which lowers \p E, as if it took the operands in any order.
  void inAnyOrder(const clang::Expr *E, function_ref<void()> Lower);
  /// \returns those that it has put in Evaluated.
  std::vector<const clang::Expr *> evaluateOperands(const clang::Expr *E);
  void evaluateAround(Liberty Kind, const clang::Expr *Writer,
                      ArrayRef<const clang::Expr *> All);
  void evaluateBothWays(Liberty Kind, ArrayRef<const clang::Expr *> All);
  Value *isReversed(Liberty Kind);
  bool canLowerTwice(const clang::Expr *E) const;

  // Promises.cpp
  bool checksPromises() const;
  void checkPromise(Value *Holds, const Twine &Message);
  void checkArgument(const clang::FunctionDecl &Callee, unsigned Position,
                     Value *Given);
  void checkPromisesOnEntry();
  void checkPromisesOnReturn(const clang::FunctionDecl &Callee,
                             ArrayRef<Value *> Result);
  void checkAssumptions(const clang::AttributedStmt *S);
  void doubtPurity();
  /// The whole function must have been lowered.
  void doubtPurityOfParameters();

  // Restrict.cpp
  /// The whole function must have been lowered.
  void doubtRestricted();

  // BitFields.cpp
  /// \p V is the result of \p Operator, or an operand that it converts.
  Value *narrowLikeGCC(Value *V, const clang::Expr *Operator);

  // Constants.cpp
  /// Null unless an object of the type \p T needs one.
  Slot *createGuard(clang::QualType T);
  void startGuarding(const Local &L);
  void stopGuarding(const Local &L);

  // Punning.cpp
  /// \p IsWhole if the _Bool is read only as a part of its struct.
  void checkBoolean(Value *Byte, bool IsWhole);
  /// Runs \p Lower, which lowers \p E, and checks that no array which that
  /// passes is overrun into a _Bool.
  void guardBooleans(const clang::CallExpr *E, function_ref<void()> Lower);
  void warnOfAliasing(const clang::CastExpr *E);
  Place dereference(const clang::Expr *Pointer);

  // Atomics.cpp
  /// Makes an AtomicEvent. The \p Order is that of `memory_order`, and the
  /// strongest by default.
  void showAtomic(StringRef Kind, Value *Order = nullptr);
  Values lowerAtomic(const clang::AtomicExpr *E);
  std::optional<Values> lowerAtomicBuiltin(const clang::CallExpr *E);
  Values updateAtomically(const clang::Expr *E, StringRef Name, const Place &At,
                          clang::QualType Held, Value *Operand);

  // Floats.cpp
  Value *getFloat(const llvm::APFloat &Number, clang::QualType T);
  Value *convertFloat(Value *V, bool WasFloat, bool WasSigned, Type To,
                      bool IsSigned);
  Value *applyToFloats(clang::BinaryOperatorKind Kind, Value *Left,
                       Value *Right);
  void warnOfPrecision(const clang::BinaryOperator *E, clang::QualType T);
  Value *negateFloat(Value *V);
  Value *isNonzeroFloat(Value *V);
  /// For one whose bits the program may read: a NaN that was computed is any.
  Value *revealFloat(Value *V);
  /// Makes any NaN the one that operations give.
  Value *hidePayload(Value *V);
  std::optional<Values> lowerFloatBuiltin(const clang::CallExpr *E,
                                          StringRef Name);
  Value *classifyFloat(const clang::CallExpr *E, StringRef Name);
  std::optional<Values> lowerOpaqueMath(const clang::CallExpr *E);

  // Pointers.cpp
  Value *lowerAddress(const clang::Expr *E, bool MayBePastEnd = true);
  Value *addToPointer(Value *Pointer, clang::QualType T, Value *Count,
                      bool IsSigned, bool Subtracts = false);
  void checkSteps(Value *Count, bool IsSigned, Value *Size);
  void doubtEquality(Value *Left, Value *Right);
  Value *mayShareAddress(const clang::BinaryOperator *E, Value *Left,
                         Value *Right);
  Value *areEqual(const clang::BinaryOperator *E, Value *Left, Value *Right);
  void doubtOrder(Value *Left, Value *Right);
  Value *lowerPointerOperator(const clang::BinaryOperator *E);

  // VariableArguments.cpp
  Value *getTag(clang::QualType T);
  Value *lowerListAddress(const clang::Expr *List);
  Values lowerNextArgument(const clang::VAArgExpr *E);
  Value *packArguments(ArrayRef<const clang::Expr *> Rest);

  // Calls.cpp
  Values lowerCall(const clang::CallExpr *E);
  Values lowerDirectCall(const clang::CallExpr *E,
                         const clang::FunctionDecl &Callee);
  Value *passScalar(const clang::Expr *Argument,
                    const clang::FunctionDecl &Callee,
                    const clang::ParmVarDecl &Parameter);
  Values lowerArgument(const clang::Expr *E, bool Copies);
  Values lowerIndirectCall(const clang::CallExpr *E);
  void lowerVerifierCall(const clang::CallExpr *E, CallRole Role);
  void endRun(Value *Status = nullptr);
  Value *lowerMessage(const clang::Expr *E);
  Values call(Function &Target, ArrayRef<Value *> Arguments);

  // Externals.cpp
  Values lowerExternalCall(const clang::CallExpr *E);
  Values lowerScalarArguments(const clang::CallExpr *E);
  void checkDeclaredNeeds(const clang::CallExpr *E,
                          ArrayRef<Value *> Arguments);
  Value *findBufferSize(const clang::CallExpr *E, unsigned Position,
                        ArrayRef<Value *> Arguments);
  void checkOutput(const clang::CallExpr *E, ArrayRef<Value *> Arguments);
  void showOutput(const clang::CallExpr *E, Values &Data);
  void handOver(const clang::CallExpr *E, unsigned Position, Value *Pointer);
  void handOverNumber(const clang::CallExpr *E, unsigned Position,
                      Value *Number);
  void lendToLibrary(const clang::CallExpr *E, clang::QualType Pointee,
                     Value *Pointer);
  void doubtLibraryCall(const clang::CallExpr *E);
  void doubtIfUnlinked(StringRef Name);
  Values callModel(StringRef Name, ArrayRef<Value *> Arguments);

  // Formats.cpp
  /// \p Arguments has a value for each of the call's, if there is memory.
  void checkFormat(const clang::CallExpr *E, unsigned Position,
                   ArrayRef<Value *> Arguments);
  Value *getPrecision(const PrintedField &Field, ArrayRef<Value *> Rest);
  Value *getWidth(const PrintedField &Field, ArrayRef<Value *> Rest);
  Value *printField(const PrintedField &Field, ArrayRef<Value *> Sink,
                    ArrayRef<Value *> Rest);
  /// These two give nothing unless they know the function and its format.
  std::optional<Values> lowerPrintToBuffer(const clang::CallExpr *E,
                                           StringRef Name);
  std::optional<Values> lowerScan(const clang::CallExpr *E);
  bool printsErrno(const clang::Expr *Format) const;
  /// Puts in place of each string that the format prints its text.
  void showFields(const clang::CallExpr *E, unsigned Position,
                  MutableArrayRef<Value *> Arguments);

  // Observer.cpp
  void assumeCallIsValid();
  /// An array of the first \p Limit bytes at \p Pointer, and then zeros.
  Value *gatherBytes(Value *Pointer, Value *Limit, bool StopsAtZero);
  /// Says that \p Struct, whose member \p E is, lies wholly within an object.
  void markWholeStruct(const clang::MemberExpr *E, const Place &Struct);
  /// What an observer sees of the function \p Name, besides that the run ends.
  void showWayOfExit(StringRef Name);
  /// What a function with no body returns.
  Values receiveResult(clang::QualType T, StringRef Name);
  /// Whether an access of \p At is an event, as those of volatile objects are.
  bool isSeenVolatile(const Place &At, clang::QualType T);
  void showVolatile(const Place &At, ArrayRef<Value *> Written);
  Values readVolatile(const Place &At, clang::QualType T);
  /// The standard stream whose variable \p At is, or nothing.
  StringRef findStream(const Place &At) const;

  // Builtins.cpp
  std::optional<Values> lowerBuiltin(const clang::CallExpr *E);
  std::optional<Values> lowerMemoryBuiltin(const clang::CallExpr *E,
                                           StringRef Name);
  std::optional<Values> lowerModelPrimitive(const clang::CallExpr *E,
                                            StringRef Name);
  Values lowerCheckedArithmetic(const clang::CallExpr *E, StringRef Name);
  Value *lowerBitFunction(StringRef Name, Value *V);

  // Contracts.cpp
  Value *lowerClause(const clang::Stmt *Macro);
  Value *lowerBufferTest(const clang::CallExpr *E);
  /// Whether \p Pointer leads to at least so many elements.
  Value *isBuffer(Value *Pointer, Value *NumElements, Value *ElementSize);
  Values loadIfValid(const Place &From, clang::QualType T);
  void lowerOldValues(const clang::Stmt *S);
  void checkFirstPrecondition(const clang::Stmt *Macro);

  // Termination.cpp
  /// Whether what is being lowered is, or is called by, a clause.
  bool mustEnd() const;
  /// Whether a call of \p Callee from here needs an Instance that MustEnd.
  bool mustEnd(const clang::FunctionDecl &Callee);
  Value *hasProgressed(ArrayRef<VariantPart> Parts, ArrayRef<Value *> Old,
                       ArrayRef<Value *> New);
  void countStall(Slot *Count);
  /// Lets a call pass here only so often.
  void countJump();
  /// These three go before a loop, at its start and at its end.
  Variant findVariant(const clang::Expr *Condition, const clang::Stmt *Body,
                      const clang::Expr *Increment);
  void rememberVariant(ArrayRef<VariantPart> Parts);
  void checkVariant(ArrayRef<VariantPart> Parts);
  /// Reads a scalar local, which need not have been initialised.
  Value *peek(const clang::VarDecl &Variable);
  /// Of a call of this function to itself.
  Value *doesCallProgress(ArrayRef<Value *> Arguments);
  Values callAndEnd(const clang::FunctionDecl &Callee, Function &Target,
                    ArrayRef<Value *> Arguments);

  // Statements.cpp
  void receiveArguments();
  void lowerStatement(const clang::Stmt *S);
  /// Leaves what \p Body declares in scope.
  Values lowerStatements(Statements Body, bool NeedsValue = false);
  void lowerBlock(Statements Body);
  void lowerSubstatement(const clang::Stmt *S);
  void lowerIf(const clang::IfStmt *S);
  void lowerLoop(const clang::Stmt *S, const clang::Expr *Condition,
                 const clang::Stmt *Body, const clang::Expr *Increment);
  void lowerSwitch(const clang::SwitchStmt *S);
  void lowerAssembly(const clang::AsmStmt *S);
  void lowerReturn(ArrayRef<Value *> Result);
  void lowerEmptyReturn();
  void placeLabel(const clang::Stmt *Label);
  /// A block that will lead to \p Label.
  BasicBlock *createJump(const clang::Stmt *Label);
  void finish();

  IRBuilder &at(clang::SourceLocation Where) { return B.at(U.locate(Where)); }
  /// Ends the current block with a jump to \p Next, and goes on there.
  void enter(BasicBlock *Next) {
    B.createBr(Next);
    B.moveToEnd(*Next);
  }
  /// Runs \p Body only if \p Condition holds.
  void when(Value *Condition, function_ref<void()> Body);
  /// States what the program asserts.
  void check(Value *Holds, const Twine &Message);
  /// No run that gets here and breaks \p Holds is modelled.
  void doubt(Value *Holds, const Twine &What) {
    Math.check(Holds, AssertKind::Unsupported, What);
  }
  /// From here on a run is one that \p What may not allow, and so refutes
  /// nothing.
  void approximate(const Twine &What);
  /// What follows a terminator goes in a block that nothing reaches.
  void startDeadBlock() { B.moveToEnd(*F.createBlock("dead")); }

  Unit &U;
  Linker &Whole;
  const Instance &Called;
  const clang::FunctionDecl &Definition;
  Function &F;
  IRBuilder B;
  Arithmetic Math;

  std::deque<Cells> AllCells;
  std::deque<Local> AllLocals;
  llvm::DenseMap<const clang::VarDecl *, const Local *> Locals;
  const Local *Scope = nullptr;
  /// For each `alloca`, the pointer to what it made.
  std::vector<Slot *> Allocas;
  /// The pointers to the temporaries that end with their statement.
  SmallVector<Slot *> Fleeting;
  /// By the expression that gives the length of an array.
  llvm::DenseMap<const clang::Expr *, Slot *> Lengths;
  llvm::DenseMap<const clang::Decl *, Value *> Messages;
  /// The parameters that are pointers, with what was passed for them.
  SmallVector<std::pair<const clang::ParmVarDecl *, Value *>> Received;
  /// Expressions that were evaluated ahead of their use.
  llvm::DenseMap<const clang::Expr *, Values> Evaluated;
  /// Set while postconditions are lowered.
  std::optional<Values> Returned;

  Position BreakTarget, ContinueTarget;
  llvm::DenseMap<const clang::Stmt *, Position> Labels;
  std::vector<std::pair<Position, const clang::Stmt *>> Jumps;
  /// Set if a `goto` leads backwards; then the variables whose declarations a
  /// jump leads forwards over.
  std::optional<llvm::DenseSet<const clang::Decl *>> Bypassed;
  unsigned Depth = 0;
  bool IsInClause = false, IsInOldValue = false;
  /// By Liberty: whether it is taken, if a branch around here has asked.
  std::array<std::optional<bool>, NumLiberties> KnownOrders;
};
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_FUNCTIONLOWERING_H
