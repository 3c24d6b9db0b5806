package cl_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clnum/clnum/device"
	"github.com/clnum/clnum/internal/devtest"
)

func TestALoadStaysBeforeItsBarrier(t *testing.T) {
	const source = `__kernel void rotate_left(__global int *a) {
  const int next = a[(get_local_id(0) + 1) % 4];
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[get_local_id(0)] = next;
}`
	d := devtest.OpenCL(t)
	p, err := d.Compile(source)
	require.NoError(t, err)
	a := devtest.Upload(t, d.Stream(), []int32{1, 2, 3, 4})
	require.NoError(t, p.Launch(d.Stream(), "rotate_left", device.Items(4).InGroups(4), a))
	require.Equal(t, []int32{2, 3, 4, 1}, devtest.Download(t, d.Stream(), a))
}
