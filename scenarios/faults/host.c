/* An army whose kinds of unit are loaded from data, in ways that depend on the player's machine. */
#include <dirent.h>
#include <locale.h>
#include <pwd.h>
#include <stdio.h>
#include <unistd.h>

#include "c_game.h"

enum { kKindsMax = 8, kUnits = 12, kNameBytes = 256 };

typedef struct Army {
  sametick_field x_field;
  sametick_phase march;
  double speed_of_kind[kKindsMax];
  int kind[kUnits];
  double x[kUnits];
} Army;

/* Recruits each kind in turn, from one that the seed picks. */
static Army* muster(sametick_run* run, const double* speeds, int kinds) {
  Army* army = calloc(1, sizeof *army);
  army->x_field = declare_field(run, "Unit", "x", SAMETICK_F64);
  army->march = declare_phase(run, "March");
  if (kinds == 0) {
    sametick_fail(run, "no kind of unit was loaded");
    return army;
  }
  memcpy(army->speed_of_kind, speeds, (size_t)kinds * sizeof *speeds);
  Dice dice = {sametick_seed(run)};
  const int first = roll_below(&dice, kinds);
  for (int i = 0; i < kUnits; ++i) army->kind[i] = (first + i) % kinds;
  return army;
}

/* The game adopts the user's locale for its menus. Where that has a decimal comma, "1.75" is read as 1. */
static void* setup_from_rules(sametick_run* run, void* context) {
  (void)context;
  static const char* const rules[] = {"speed=1.75", "speed=2.5", "speed=0.25"};
  setlocale(LC_ALL, "");
  if (sametick_param_bool(run, "fixed", 0)) setlocale(LC_NUMERIC, "C");
  double speeds[3];
  for (int i = 0; i < 3; ++i) speeds[i] = strtod(strchr(rules[i], '=') + 1, NULL);
  return muster(run, speeds, 3);
}

static int compare_names(const void* a, const void* b) { return strcmp(a, b); }

static double read_speed(const char* folder, const char* name) {
  char path[4096];
  char line[32] = "";
  if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) return 0;
  FILE* file = fopen(path, "r");
  if (file == NULL) return 0;
  const long speed = fgets(line, sizeof line, file) != NULL ? strtol(line, NULL, 10) : 0;
  fclose(file);
  return (double)speed;
}

/* A kind's number is its place in the folder's listing, which the file system chooses. */
static void* setup_from_folder(sametick_run* run, void* folder) {
  char names[kKindsMax][kNameBytes];
  int kinds = 0;
  DIR* listing = opendir(folder);
  for (const struct dirent* entry;
       listing != NULL && kinds < kKindsMax && (entry = readdir(listing)) != NULL;) {
    if (entry->d_name[0] != '.') snprintf(names[kinds++], kNameBytes, "%s", entry->d_name);
  }
  if (listing != NULL) closedir(listing);
  if (sametick_param_bool(run, "fixed", 0)) qsort(names, (size_t)kinds, kNameBytes, compare_names);
  double speeds[kKindsMax] = {0};
  for (int i = 0; i < kinds; ++i) speeds[i] = read_speed(folder, names[i]);
  return muster(run, speeds, kinds);
}

/* The army's colour is worked out from the player's name, and each colour marches at its own speed. */
static void* setup_from_account(sametick_run* run, void* context) {
  (void)context;
  const struct passwd* account = getpwuid(getuid());
  const char* name = account != NULL ? account->pw_name : getenv("USER");
  if (name == NULL || sametick_param_bool(run, "fixed", 0)) name = "first player";
  unsigned colour = 0;
  for (; *name != '\0'; ++name) colour = colour * 31 + (unsigned char)*name;
  const double speed = 1 + colour % 4096;
  return muster(run, &speed, 1);
}

static void tick(sametick_run* run, void* self) {
  Army* army = self;
  sametick_phase_begin(run, army->march);
  for (int i = 0; i < kUnits; ++i) army->x[i] += army->speed_of_kind[army->kind[i]];
  sametick_phase_end(run);
}

static void show(sametick_state* state, void* self) {
  const Army* army = self;
  for (uint64_t i = 0; i < kUnits; ++i) sametick_put_f64(state, army->x_field, i, army->x[i]);
}

static void save(sametick_run* run, void* self) {
  const Army* army = self;
  sametick_write_save(run, army->x, sizeof army->x);
}

static void load(sametick_run* run, void* self, const void* data, size_t size) {
  Army* army = self;
  load_struct(run, army->x, sizeof army->x, data, size);
}

REGISTER(register_decimal_comma, .name = "decimal-comma", .summary = "rules are parsed in the user's locale",
         .setup = setup_from_rules, .tick = tick, .show = show, .teardown = free, .save = save, .load = load)
REGISTER(register_user_name, .name = "user-name", .summary = "a rule follows from the user's name",
         .setup = setup_from_account, .tick = tick, .show = show, .teardown = free, .save = save,
         .load = load)
REGISTER(register_folder_order, .name = "folder-order", .summary = "content loads in directory order",
         .context = UNITS_FOLDER, .setup = setup_from_folder, .tick = tick, .show = show, .teardown = free,
         .save = save, .load = load)
