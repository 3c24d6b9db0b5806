package peer

import (
	"errors"
	"slices"

	"github.com/clnum/clnum/bench/internal/native"
)

// fortranCalls has LAPACK's fastest routine for each of ours. A matrix stands for its leading dimension too.
var fortranCalls = map[string]string{
	"getrf": "getrf m n a pivots info",
	"getrs": "getrs trans n k a pivots b info",
	"getri": "getri n a pivots work lwork info",
	"gesv":  "gesv n k a pivots b info",
	"gecon": "gecon norm n a anorm result work iwork info",
	"potrf": "potrf uplo n a info",
	"potrs": "potrs uplo n k a b info",
	"potri": "potri uplo n a info",
	"posv":  "posv uplo n k a b info",
	"pocon": "pocon uplo n a anorm result work iwork info",
	"trtri": "trtri uplo diag n a info",
	"trtrs": "trtrs uplo trans diag n k a b info",
	"trcon": "trcon norm uplo diag n a result work iwork info",
	"geqrf": "geqrf m n a tau work lwork info",
	"orgqr": "orgqr m n n a tau work lwork info",
	"ormqr": "ormqr left trans m k n a tau b work lwork info",
	"gels":  "gels trans m n k a b work lwork info",
	"lange": "lange norm m n a work",
	"lansy": "lansy norm uplo n a work",
	"lantr": "lantr norm uplo diag m n a work",
	"syev":  "syevd jobz uplo n a values work lwork iwork liwork info",
	"gesvd": "gesdd job m n a values u vt work lwork iwork info",
}

func (lib openBLAS) planLAPACK(r LAPACK, operands []uintptr, m memory) (plan, error) {
	bind := bindLAPACK[float32]
	if r.Type.IsDouble() {
		bind = bindLAPACK[float64]
	}
	return lib.planBatch(r.Batch, max(r.M, r.N, r.K), func(item int) (func(), error) {
		return bind(lib, r, operands, m.(*hostMemory), item)
	})
}

// bindLAPACK readies one item of a batch, with the workspace that the routine asks for.
func bindLAPACK[R float32 | float64](lib openBLAS, r LAPACK, operands []uintptr, m *hostMemory, item int) (func(), error) {
	if fortranCalls[r.Stem] == "" {
		return nil, errors.ErrUnsupported
	}
	routine, names := r.call(fortranCalls[r.Stem])
	argsWith := func(work []R, lwork int, iwork []int32, liwork int) (args []any) {
		var flagLengths []any
		for _, name := range names {
			own := map[string]any{"work": &work[0], "lwork": new(int32(lwork)), "iwork": &iwork[0], "liwork": new(int32(liwork)), "info": new(int32)}
			if arg, ok := own[name]; ok {
				args = append(args, arg)
				continue
			}
			args = append(args, fortranArgs([]Arg{r.arg(name)}, operands, item)...)
			if _, ok := r.arg(name).(Flag); ok {
				flagLengths = append(flagLengths, 1)
			}
		}
		return append(args, flagLengths...)
	}
	work, iwork := make([]R, 1), make([]int32, 1)
	if slices.Contains(names, "lwork") {
		if _, err := lib.Call(routine+"_", argsWith(work, -1, iwork, -1)...); err != nil {
			return nil, err
		}
	}
	if slices.Contains(names, "work") {
		const rounding, unaskedPerRow = 1.001, 8
		least := unaskedPerRow * max(r.M, r.N)
		work, iwork = make([]R, max(int(float64(work[0])*rounding), least)), make([]int32, max(int(iwork[0]), least))
	}
	args := argsWith(work, len(work), iwork, len(iwork))
	if !slices.Contains(names, "info") { // A norm is the function's value.
		call, err := native.BindFloat[R](lib.Library, routine+"_", args...)
		result := (*R)(m.cell(r.Arrays["result"], item))
		return func() { *result = call() }, err
	}
	call, err := lib.Bind(routine+"_", args...)
	return func() { call() }, err
}
