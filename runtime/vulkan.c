// Vulkan.
#include "device.h"

kc_status kc_vulkan_open(kc_context *context, const void *index) {
    (void)index;
    return kc_fail(context, KC_ERROR_UNAVAILABLE, "this runtime was built without Vulkan");
}
