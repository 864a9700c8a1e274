// Who the user is, and which of the user's files the simulation reads.
#pragma once

namespace sametick::harness::shim {

// Counts a question about the machine or its user, and says whether the answer is to be another's.
bool is_other_machine(const char* function);
char* other_user_name();

// Call before an attempt to read `path`. Notes it if it lies in the home folder or an XDG folder.
void note_if_users_file(const char* path);

}  // namespace sametick::harness::shim
