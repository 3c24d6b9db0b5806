package cl

import "fmt"

// Status is an OpenCL error code. Errors of this package wrap one.
type Status int32

// The codes that callers tell apart.
const (
	Success             Status = 0
	DeviceNotFound      Status = -1
	AllocationFailure   Status = -4
	OutOfResources      Status = -5
	OutOfHostMemory     Status = -6
	BuildProgramFailure Status = -11
	MapFailure          Status = -12
	commandFailed       Status = -14
	invalidExecutable   Status = -45
	InvalidArgSize      Status = -51
	PlatformNotFound    Status = -1001
)

var statusNames = map[Status]string{
	DeviceNotFound: "DEVICE_NOT_FOUND", -2: "DEVICE_NOT_AVAILABLE", -3: "COMPILER_NOT_AVAILABLE",
	AllocationFailure: "MEM_OBJECT_ALLOCATION_FAILURE", OutOfResources: "OUT_OF_RESOURCES",
	OutOfHostMemory: "OUT_OF_HOST_MEMORY", -7: "PROFILING_INFO_NOT_AVAILABLE", -8: "MEM_COPY_OVERLAP",
	BuildProgramFailure: "BUILD_PROGRAM_FAILURE", MapFailure: "MAP_FAILURE", -13: "MISALIGNED_SUB_BUFFER_OFFSET",
	commandFailed: "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", -18: "DEVICE_PARTITION_FAILED", -19: "KERNEL_ARG_INFO_NOT_AVAILABLE",
	-30: "INVALID_VALUE", -32: "INVALID_PLATFORM", -33: "INVALID_DEVICE", -34: "INVALID_CONTEXT",
	-35: "INVALID_QUEUE_PROPERTIES", -36: "INVALID_COMMAND_QUEUE", -38: "INVALID_MEM_OBJECT",
	-42: "INVALID_BINARY", -43: "INVALID_BUILD_OPTIONS", -44: "INVALID_PROGRAM",
	invalidExecutable: "INVALID_PROGRAM_EXECUTABLE", -46: "INVALID_KERNEL_NAME", -47: "INVALID_KERNEL_DEFINITION", -48: "INVALID_KERNEL",
	-49: "INVALID_ARG_INDEX", -50: "INVALID_ARG_VALUE", InvalidArgSize: "INVALID_ARG_SIZE", -52: "INVALID_KERNEL_ARGS",
	-53: "INVALID_WORK_DIMENSION", -54: "INVALID_WORK_GROUP_SIZE", -55: "INVALID_WORK_ITEM_SIZE",
	-57: "INVALID_EVENT_WAIT_LIST", -58: "INVALID_EVENT", -59: "INVALID_OPERATION",
	-61: "INVALID_BUFFER_SIZE", -63: "INVALID_GLOBAL_WORK_SIZE", -64: "INVALID_PROPERTY",
	-68: "INVALID_DEVICE_PARTITION_COUNT", -72: "MAX_SIZE_RESTRICTION_EXCEEDED", PlatformNotFound: "PLATFORM_NOT_FOUND_KHR",
}

func (s Status) Error() string {
	if name, ok := statusNames[s]; ok {
		return fmt.Sprintf("CL_%s (%d)", name, int32(s))
	}
	return fmt.Sprintf("OpenCL status %d", int32(s))
}
