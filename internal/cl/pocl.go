package cl

import "os"

// mendPoCL switches off the pass by which PoCL 7.1 repeats a load after a barrier, when another work-item may have
// overwritten its cell. Only the environment controls that pass. It must be set before a driver starts threads that read it.
func mendPoCL() error {
	const name = "POCL_PREGION_VALUE_REMAT"
	if _, set := os.LookupEnv(name); set {
		return nil
	}
	return os.Setenv(name, "0")
}
