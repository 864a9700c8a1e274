#include "process/fiber.hpp"

#include <cfenv>

#include "base/error.hpp"

#ifdef _WIN32
#include "base/windows.hpp"
#else
#include <dlfcn.h>
#include <sys/mman.h>
#include <ucontext.h>
#endif

namespace sametick::harness {

constexpr const char* kNoFiberStack = "there is no memory for the stack of the loop hook";

#ifdef _WIN32

struct Fiber::Impl {
  std::function<void()> body;
  void* outside = nullptr;
  void* inside = nullptr;
  std::fenv_t modes{};
  std::span<char> stack;

  static void WINAPI enter(void* context) {
    Impl& self = *static_cast<Impl*>(context);
    std::fesetenv(&self.modes);
    self.body();
    self.pass(false);
  }

  void prepare() {
    outside = IsThreadAFiber() ? GetCurrentFiber() : ConvertThreadToFiber(nullptr);
    if (inside == nullptr) inside = CreateFiberEx(0, kStackBytes, 0, enter, this);
    if (outside == nullptr || inside == nullptr) throw RunError(kNoFiberStack);
  }

  void pass(bool is_inward) {
    std::fegetenv(&modes);
    SwitchToFiber(is_inward ? inside : outside);
    std::fesetenv(&modes);
  }

  void release() { DeleteFiber(inside); }
};

#else

struct Fiber::Impl {
  static constexpr std::size_t kGuardBytes = std::size_t{1} << 20;

  template <class Function>
  static Function* sanitizer_function(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
  }

  std::function<void()> body;
  ucontext_t outside{};
  ucontext_t inside{};
  std::fenv_t modes{};
  std::span<char> stack;

  // AddressSanitizer must know which stack is in use, and LeakSanitizer must search the fiber's for pointers.
  using Range = void(const void*, std::size_t);
  using StartSwitch = void(void**, const void*, std::size_t);
  using FinishSwitch = void(void*, const void**, std::size_t*);
  Range* search_for_pointers = sanitizer_function<Range>("__lsan_register_root_region");
  StartSwitch* start_switch = sanitizer_function<StartSwitch>("__sanitizer_start_switch_fiber");
  FinishSwitch* finish_switch = sanitizer_function<FinishSwitch>("__sanitizer_finish_switch_fiber");
  const void* outer_stack = nullptr;
  std::size_t outer_stack_bytes = 0;

  static inline Impl* entering = nullptr;  // makecontext passes on no pointer.

  static void enter() {
    Impl& self = *entering;
    self.arrive(nullptr, true);
    self.body();
    self.pass(false);
  }

  void prepare() {
    if (!stack.empty()) return;
    void* memory = mmap(nullptr, kGuardBytes + kStackBytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory, kGuardBytes, PROT_NONE) != 0) throw RunError(kNoFiberStack);
    stack = {static_cast<char*>(memory) + kGuardBytes, kStackBytes};
    if (search_for_pointers != nullptr) search_for_pointers(stack.data(), stack.size());
    getcontext(&inside);
    inside.uc_stack = {};
    inside.uc_stack.ss_sp = stack.data();
    inside.uc_stack.ss_size = stack.size();
    entering = this;
    makecontext(&inside, enter, 0);
  }

  void arrive(void* sanitizer_state, bool is_inside) {
    if (finish_switch != nullptr)
      finish_switch(sanitizer_state, is_inside ? &outer_stack : nullptr,
                    is_inside ? &outer_stack_bytes : nullptr);
    std::fesetenv(&modes);
  }

  // Not swapcontext, as AddressSanitizer prints a warning for that.
  [[gnu::noinline]] void pass(const bool is_inward) {
    std::fegetenv(&modes);
    void* sanitizer_state = nullptr;
    volatile bool has_left = false;
    getcontext(is_inward ? &outside : &inside);
    if (has_left) return arrive(sanitizer_state, !is_inward);
    has_left = true;
    if (start_switch != nullptr) {
      start_switch(&sanitizer_state, is_inward ? stack.data() : outer_stack,
                   is_inward ? stack.size() : outer_stack_bytes);
    }
    setcontext(is_inward ? &inside : &outside);
  }

  void release() {
    if (search_for_pointers == nullptr) munmap(stack.data() - kGuardBytes, kGuardBytes + kStackBytes);
  }
};

#endif

Fiber::Fiber(std::function<void()> body) : impl_(new Impl{std::move(body)}) {}

Fiber::~Fiber() = default;

void Fiber::resume() {
  impl_->prepare();
  impl_->pass(true);
}

void Fiber::yield() { impl_->pass(false); }

void Fiber::release_stack() { impl_->release(); }

std::span<char> Fiber::stack() const { return impl_->stack; }

}  // namespace sametick::harness
