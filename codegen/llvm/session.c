#include "codegen/llvm/session.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>

#include "codegen/llvm/llvm.h"

typedef struct {
    Session session;
    void (*work)(Session *, void *);
    void *data;
    jmp_buf escape;
} Attempt;

// LLVM has one handler of fatal errors for the whole process, and gives it no context.
static _Thread_local Attempt *current_attempt;

const char *llvm_version(void) { return LLVM_VERSION_STRING; }

static void report_failure(Diagnostics *diagnostics, Location location, const char *cause) {
    report_error(diagnostics, location, "internal error in the LLVM back end: %.*s", (int)strcspn(cause, "\n"), cause);
}

void session_fail(Session *session, Location location, const char *cause) {
    report_failure(session->diagnostics, location, cause);
    session->failed = true;
}

bool llvm_succeeded(Diagnostics *diagnostics, LLVMErrorRef error) {
    if (!error)
        return true;
    char *message = LLVMGetErrorMessage(error);
    report_failure(diagnostics, (Location){0}, message);
    LLVMDisposeErrorMessage(message);
    return false;
}

// If this returned, LLVM would end the process.
static void on_fatal_error(const char *cause) {
    if (!current_attempt)
        return;
    session_fail(&current_attempt->session, (Location){0}, cause);
    longjmp(current_attempt->escape, 1);
}

static void on_diagnostic(LLVMDiagnosticInfoRef information, void *session) {
    if (LLVMGetDiagInfoSeverity(information) != LLVMDSError)
        return;
    char *message = LLVMGetDiagInfoDescription(information);
    session_fail(session, (Location){0}, message);
    LLVMDisposeMessage(message);
}

static void start_llvm(void) {
    // The C API has no other switch for these.
    const char *const options[] = {
        "kc",
        "-nvptx-short-ptr",      // as with nvcc, pointers to shared, constant and local memory have 32 bits
        "-enable-misched=false", // its time is cubic in a run of accesses, and processors reorder them anyway
    };
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
    LLVMInstallFatalErrorHandler(on_fatal_error);
}

static void open_session(Session *session) {
    session->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(session->context, on_diagnostic, session);
    LLVMContextSetDiscardValueNames(session->context, true);
    session->module = LLVMModuleCreateWithNameInContext("kc", session->context);
    for (size_t i = 0; i < COUNT_OF(session->builders); i++)
        session->builders[i] = LLVMCreateBuilderInContext(session->context);
}

static void close_session(Session *session) {
    if (session->debug_builder)
        LLVMDisposeDIBuilder(session->debug_builder);
    for (size_t i = 0; i < COUNT_OF(session->builders); i++)
        LLVMDisposeBuilder(session->builders[i]);
    LLVMDisposeModule(session->module);
    if (session->machine)
        LLVMDisposeTargetMachine(session->machine);
    LLVMContextDispose(session->context);
}

// After a fatal error LLVM's objects are in no state to be destroyed, so they are left.
static void make_attempt(void *data) {
    Attempt *attempt = data;
    if (setjmp(attempt->escape))
        attempt->session.context = NULL;
    else
        attempt->work(&attempt->session, attempt->data);
}

bool session_run(Arena *arena, Diagnostics *diagnostics, void (*work)(Session *, void *), void *data) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_llvm);

    Attempt attempt = {{.arena = arena_create_child(arena), .diagnostics = diagnostics}, .work = work, .data = data};
    open_session(&attempt.session);
    current_attempt = &attempt;
    const bool had_memory = arena_guard(arena, make_attempt, &attempt);
    current_attempt = NULL;
    if (attempt.session.context)
        close_session(&attempt.session);
    arena_destroy(attempt.session.arena);
    if (!had_memory)
        report_error(diagnostics, (Location){0}, "out of memory");
    return had_memory && !attempt.session.failed;
}

// For LLVM's functions that give a message when they fail.
static void take_message(Session *session, bool failed, char *message) {
    if (failed)
        session_fail(session, (Location){0}, message);
    LLVMDisposeMessage(message);
}

static void create_machine(Session *session, const Generation *generation) {
    LLVMTargetRef target = NULL;
    char *message = NULL;
    const bool is_unknown = LLVMGetTargetFromTriple(generation->triple, &target, &message);
    take_message(session, is_unknown, message);
    if (is_unknown)
        return;
    session->machine = LLVMCreateTargetMachine(target, generation->triple, generation->processor, generation->features,
                                               generation->level, LLVMRelocPIC, generation->code_model);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(session->machine);
    LLVMSetTarget(session->module, generation->triple);
    LLVMSetModuleDataLayout(session->module, layout);
    LLVMDisposeTargetData(layout);
}

static void verify(Session *session) {
    char *message = NULL;
    const bool is_broken = LLVMVerifyModule(session->module, LLVMReturnStatusAction, &message);
    take_message(session, is_broken, message);
}

void session_run_passes(Session *session, LLVMValueRef function, const char *passes) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    if (!llvm_succeeded(session->diagnostics, LLVMRunPassesOnFunction(function, passes, session->machine, options)))
        session->failed = true;
    LLVMDisposePassBuilderOptions(options);
}

static void write_code(Session *session, LLVMCodeGenFileType type, Text *out) {
    LLVMMemoryBufferRef buffer = NULL;
    char *message = NULL;
    const bool failed = LLVMTargetMachineEmitToMemoryBuffer(session->machine, session->module, type, &message, &buffer);
    take_message(session, failed, message);
    if (!session->failed)
        text_append_bytes(out, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
}

void session_generate(Session *session, const Generation *generation, Text *out) {
    if (session->debug_builder)
        LLVMDIBuilderFinalize(session->debug_builder);
    if (!session->failed)
        create_machine(session, generation);
    if (!session->failed)
        verify(session);
    if (!session->failed && generation->optimise)
        generation->optimise(session, generation->data);
    if (!session->failed)
        write_code(session, generation->as_text ? LLVMAssemblyFile : LLVMObjectFile, out);
}
