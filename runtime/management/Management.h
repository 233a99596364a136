// java.lang.management and com.sun.management. Their natives are builtins, because the table of functions through
// which libmanagement would reach the VM differs between vendors and between updates of one release.
#pragma once

namespace thresher {

void addManagementBuiltins();

namespace management {

void addMemoryBuiltins();
void addNotificationBuiltins();
void addThreadBuiltins();
void addAllocationBuiltins();
void addFlagBuiltins();

}  // namespace management
}  // namespace thresher
