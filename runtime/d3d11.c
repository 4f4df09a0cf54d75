// Opens a Direct3D 11 device, or takes the caller's. The libraries are loaded at run time, so nothing has to be linked.
#include "d3d11_device.h"

#ifdef _WIN32
#include <stdlib.h>
#include <string.h>

#include "system.h"

typedef HRESULT WINAPI CreateFactory(REFIID, void **);

static const GUID factory_id = {0x770aae78, 0xf26f, 0x4dba, {0xa8, 0x29, 0x25, 0x3c, 0x83, 0xd1, 0xb3, 0x87}};
static const GUID dxgi_device_id = {0x54ec77fa, 0x1377, 0x44e6, {0x8c, 0x32, 0x88, 0xfd, 0x5f, 0x44, 0xc8, 0x4c}};
static const GUID context_1_id = {0xbb2c6faa, 0xb5fb, 0x4082, {0x8e, 0x6b, 0x38, 0x8b, 0x8c, 0xfa, 0x90, 0xe1}};

kc_status kc_d3d11_check(kc_context *context, HRESULT result, const char *call) {
    if (SUCCEEDED(result))
        return KC_OK;
    if (result == E_OUTOFMEMORY)
        return kc_fail(context, KC_ERROR_MEMORY, "%s found no memory", call);
    if (result == DXGI_ERROR_DEVICE_HUNG || result == DXGI_ERROR_DEVICE_REMOVED || result == DXGI_ERROR_DEVICE_RESET)
        return kc_fail(
            context, KC_ERROR_DEVICE,
            "the Direct3D device was lost (0x%08lx); if a dispatch ran too long, lower the launch's max_blocks",
            (unsigned long)result);
    return kc_fail(context, KC_ERROR_DEVICE, "%s failed with 0x%08lx", call, (unsigned long)result);
}

static kc_status wait_for_work(kc_context *context) {
    const d3d11_device *own = d3d11_of(context);
    const D3D11_QUERY_DESC description = {D3D11_QUERY_EVENT, 0};
    ID3D11Query *event = NULL;
    KC_TRY(kc_d3d11_check(context, ID3D11Device_CreateQuery(own->device, &description, &event), "CreateQuery"));
    ID3D11DeviceContext_End(own->commands, (ID3D11Asynchronous *)event);
    HRESULT result;
    while ((result = ID3D11DeviceContext_GetData(own->commands, (ID3D11Asynchronous *)event, NULL, 0, 0)) == S_FALSE)
        SwitchToThread();
    KC_RELEASE(event);
    return kc_d3d11_check(context, FAILED(result) ? result : ID3D11Device_GetDeviceRemovedReason(own->device),
                          "GetData");
}

static void close_device(kc_context *context) {
    d3d11_device *own = d3d11_of(context);
    kc_d3d11_free_shaders(own);
    KC_RELEASE(own->staging);
    KC_RELEASE(own->commands_1);
    KC_RELEASE(own->commands);
    KC_RELEASE(own->device);
    free(own);
}

static const kc_device direct3d = {
    .close = close_device,
    .allocate = kc_d3d11_allocate,
    .release = kc_d3d11_release,
    .write = kc_d3d11_write,
    .read = kc_d3d11_read,
    .zero = kc_d3d11_zero,
    .wait = wait_for_work,
    .forget = kc_d3d11_forget,
    .prepare = kc_d3d11_prepare,
    .dispatch = kc_d3d11_dispatch,
    .finish = kc_d3d11_finish,
};

static kc_status start(kc_context *context) {
    context->data = calloc(1, sizeof(d3d11_device));
    if (!context->data)
        return kc_out_of_memory(context);
    context->device = &direct3d;
    return KC_OK;
}

static void find_name(kc_context *context) {
    IDXGIDevice *device = NULL;
    IDXGIAdapter *adapter = NULL;
    DXGI_ADAPTER_DESC description;
    if (FAILED(ID3D11Device_QueryInterface(d3d11_of(context)->device, &dxgi_device_id, (void **)&device)) ||
        FAILED(IDXGIDevice_GetAdapter(device, &adapter)) || FAILED(IDXGIAdapter_GetDesc(adapter, &description)) ||
        !WideCharToMultiByte(CP_UTF8, 0, description.Description, -1, context->name, sizeof context->name, NULL, NULL))
        memcpy(context->name, "Direct3D 11", sizeof "Direct3D 11");
    KC_RELEASE(adapter);
    KC_RELEASE(device);
}

static kc_function find_function(const char *library_name, const char *name) {
    void *library = kc_library_open(library_name);
    return library ? kc_library_find(library, name) : NULL;
}

static kc_status describe(kc_context *context) {
    d3d11_device *own = d3d11_of(context);
    find_name(context);
    const D3D_FEATURE_LEVEL level = ID3D11Device_GetFeatureLevel(own->device);
    if (level < D3D_FEATURE_LEVEL_11_0)
        return kc_fail(context, KC_ERROR_UNAVAILABLE, "%s is below feature level 11_0, which cs_5_0 needs",
                       context->name);
    // Wine binds nothing for more than 8 UAVs, whatever its level, or for a view that OpenGL could not start there.
    const bool is_wine = find_function("ntdll.dll", "wine_get_version");
    own->uav_count = level > D3D_FEATURE_LEVEL_11_0 && !is_wine ? KC_D3D_MAX_UAVS : D3D11_PS_CS_UAV_REGISTER_COUNT;
    own->view_alignment = is_wine ? KC_BINDING_ALIGNMENT : KC_D3D_WORD;
    D3D11_FEATURE_DATA_DOUBLES doubles = {FALSE};
    (void)ID3D11Device_CheckFeatureSupport(own->device, D3D11_FEATURE_DOUBLES, &doubles, sizeof doubles);
    D3D11_FEATURE_DATA_D3D11_OPTIONS options = {FALSE};
    (void)ID3D11Device_CheckFeatureSupport(own->device, D3D11_FEATURE_D3D11_OPTIONS, &options, sizeof options);
    if (options.ConstantBufferOffsetting)
        (void)ID3D11DeviceContext_QueryInterface(own->commands, &context_1_id, (void **)&own->commands_1);
    const uint32_t groups = D3D11_CS_DISPATCH_MAX_THREAD_GROUPS_PER_DIMENSION;
    context->limits = (kc_limits){
        .max_groups = {groups, groups, groups},
        .max_block = {D3D11_CS_THREAD_GROUP_MAX_X, D3D11_CS_THREAD_GROUP_MAX_Y, D3D11_CS_THREAD_GROUP_MAX_Z},
        .max_threads = D3D11_CS_THREAD_GROUP_MAX_THREADS_PER_GROUP,
        .max_shared = D3D11_CS_TGSM_REGISTER_COUNT * KC_D3D_WORD,
        .max_buffer = (uint64_t)KC_D3D_MAX_VIEW_WORDS * KC_D3D_WORD,
        .block_scratch = (uint64_t)D3D11_REQ_RESOURCE_SIZE_IN_MEGABYTES_EXPRESSION_A_TERM << 20,
        .version = 50,
        .features = doubles.DoublePrecisionFloatShaderOps ? KC_FEATURE_FLOAT64 : 0,
    };
    return KC_OK;
}

static IDXGIAdapter *find_adapter(uint32_t index) {
    CreateFactory *create = (CreateFactory *)find_function("dxgi.dll", "CreateDXGIFactory1");
    IDXGIFactory1 *factory = NULL;
    IDXGIAdapter *adapter = NULL;
    if (create && SUCCEEDED(create(&factory_id, (void **)&factory)))
        (void)IDXGIFactory1_EnumAdapters(factory, index, &adapter);
    KC_RELEASE(factory);
    return adapter;
}

// Windows 7 refuses a list of levels that names 11_1.
static bool create_device(d3d11_device *own, PFN_D3D11_CREATE_DEVICE create, IDXGIAdapter *adapter,
                          D3D_DRIVER_TYPE type) {
    static const D3D_FEATURE_LEVEL levels[] = {D3D_FEATURE_LEVEL_11_1, D3D_FEATURE_LEVEL_11_0};
    for (UINT skipped = 0; skipped < 2; skipped++)
        if (SUCCEEDED(create(adapter, type, NULL, 0, levels + skipped, 2 - skipped, D3D11_SDK_VERSION, &own->device,
                             NULL, &own->commands)))
            return true;
    return false;
}

kc_status kc_d3d11_open(kc_context *context, const void *index) {
    const PFN_D3D11_CREATE_DEVICE create = (PFN_D3D11_CREATE_DEVICE)find_function("d3d11.dll", "D3D11CreateDevice");
    if (!create)
        return kc_fail(context, KC_ERROR_UNAVAILABLE, "cannot load d3d11.dll");
    KC_TRY(start(context));
    d3d11_device *own = d3d11_of(context);
    bool is_created;
    if (index) {
        IDXGIAdapter *adapter = find_adapter(*(const uint32_t *)index);
        if (!adapter)
            return kc_fail(context, KC_ERROR_UNAVAILABLE, "there is no Direct3D adapter %u", *(const uint32_t *)index);
        is_created = create_device(own, create, adapter, D3D_DRIVER_TYPE_UNKNOWN);
        KC_RELEASE(adapter);
    } else {
        is_created = create_device(own, create, NULL, D3D_DRIVER_TYPE_HARDWARE) ||
                     create_device(own, create, NULL, D3D_DRIVER_TYPE_WARP);
    }
    return is_created ? describe(context)
                      : kc_fail(context, KC_ERROR_UNAVAILABLE, "found no Direct3D device of feature level 11_0");
}

static kc_status adopt(kc_context *context, const void *device_context) {
    ID3D11DeviceContext *commands = (ID3D11DeviceContext *)device_context;
    if (!commands || ID3D11DeviceContext_GetType(commands) != D3D11_DEVICE_CONTEXT_IMMEDIATE)
        return kc_fail(context, KC_ERROR_ARGUMENT, "kc_open_d3d11 needs an immediate ID3D11DeviceContext");
    KC_TRY(start(context));
    d3d11_device *own = d3d11_of(context);
    own->commands = commands;
    ID3D11DeviceContext_AddRef(commands);
    ID3D11DeviceContext_GetDevice(commands, &own->device);
    return describe(context);
}

kc_status kc_open_d3d11(void *device_context, kc_context **context) {
    return kc_open_with(KC_D3D11, adopt, device_context, context);
}

#else

kc_status kc_d3d11_open(kc_context *context, const void *index) {
    (void)index;
    return kc_fail(context, KC_ERROR_UNAVAILABLE, "Direct3D 11 needs a runtime that was built for Windows");
}

kc_status kc_open_d3d11(void *device_context, kc_context **context) {
    return kc_open_with(KC_D3D11, kc_d3d11_open, device_context, context);
}

#endif
