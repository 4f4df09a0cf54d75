// Direct3D 11.
#include "device.h"

kc_status kc_d3d11_open(kc_context *context, const void *index) {
    (void)index;
    return kc_fail(context, KC_ERROR_UNAVAILABLE, "this runtime was built without Direct3D 11");
}

kc_status kc_open_d3d11(void *device_context, kc_context **context) {
    return kc_open_with(KC_D3D11, kc_d3d11_open, device_context, context);
}
