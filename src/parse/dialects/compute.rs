//! OpenCL, Vulkan and SYCL, and libraries on them that have no framework id of their own.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Unknown).messages(&[
    Message::device("CL_MEM_OBJECT_ALLOCATION_FAILURE").shared(),
    // A kernel that reads out of bounds gives these two as well.
    Message::device("CL_OUT_OF_RESOURCES").shared().suspected(),
    Message::on(DeviceKind::Xpu, "UR_RESULT_ERROR_OUT_OF_RESOURCES").shared().suspected(),
    Message::host("UR_RESULT_ERROR_OUT_OF_HOST_MEMORY").shared(),
    Message::on(DeviceKind::Vulkan, "ErrorOutOfDeviceMemory").vague(),
    // ncnn prints the result's number.
    Message::on(DeviceKind::Vulkan, "vkAllocateMemory failed").shared(),
    // OpenVINO's.
    Message::device("Exceeded max size of memory object allocation: requested {requested}")
        .kind(Kind::BufferLimit),
    Message::device("Exceeded max size of memory allocation: Required {requested}")
        .clauses(&["occupied : {allocated}", "memory size is {total}"]),
    Message::device("Resident model constants require at least {requested}")
        .clauses(&["memory size of {total}"])
        .kind(Kind::ModelBuffer)
        .phase(Phase::Load),
]);
