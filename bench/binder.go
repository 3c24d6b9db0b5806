package bench

// binder fixes the arguments of a function. Reflection would do that for any number of them, but would take far longer
// than the smallest calls. A function's result goes to a slice that follows its arguments.
type binder func(args []any) (call func())

func bind4[A, B, C, D any](call func(A, B, C, D)) binder {
	return func(v []any) func() {
		a, b, c, d := v[0].(A), v[1].(B), v[2].(C), v[3].(D)
		return func() { call(a, b, c, d) }
	}
}

func bind5[A, B, C, D, E any](call func(A, B, C, D, E)) binder {
	return func(v []any) func() {
		a, b, c, d, e := v[0].(A), v[1].(B), v[2].(C), v[3].(D), v[4].(E)
		return func() { call(a, b, c, d, e) }
	}
}

func bind6[A, B, C, D, E, F any](call func(A, B, C, D, E, F)) binder {
	return func(v []any) func() {
		a, b, c, d, e, f := v[0].(A), v[1].(B), v[2].(C), v[3].(D), v[4].(E), v[5].(F)
		return func() { call(a, b, c, d, e, f) }
	}
}

func bind7[A, B, C, D, E, F, G any](call func(A, B, C, D, E, F, G)) binder {
	return func(v []any) func() {
		a, b, c, d, e, f, g := v[0].(A), v[1].(B), v[2].(C), v[3].(D), v[4].(E), v[5].(F), v[6].(G)
		return func() { call(a, b, c, d, e, f, g) }
	}
}

func bind8[A, B, C, D, E, F, G, H any](call func(A, B, C, D, E, F, G, H)) binder {
	return func(v []any) func() {
		a, b, c, d, e, f, g, h := v[0].(A), v[1].(B), v[2].(C), v[3].(D), v[4].(E), v[5].(F), v[6].(G), v[7].(H)
		return func() { call(a, b, c, d, e, f, g, h) }
	}
}

func bind9[A, B, C, D, E, F, G, H, I any](call func(A, B, C, D, E, F, G, H, I)) binder {
	return func(v []any) func() {
		a, b, c, d, e, f, g, h, i := v[0].(A), v[1].(B), v[2].(C), v[3].(D), v[4].(E), v[5].(F), v[6].(G), v[7].(H), v[8].(I)
		return func() { call(a, b, c, d, e, f, g, h, i) }
	}
}

func bind10[A, B, C, D, E, F, G, H, I, J any](call func(A, B, C, D, E, F, G, H, I, J)) binder {
	return func(v []any) func() {
		a, b, c, d, e, f, g, h, i, j := v[0].(A), v[1].(B), v[2].(C), v[3].(D), v[4].(E), v[5].(F), v[6].(G), v[7].(H), v[8].(I), v[9].(J)
		return func() { call(a, b, c, d, e, f, g, h, i, j) }
	}
}

func bind11[A, B, C, D, E, F, G, H, I, J, K any](call func(A, B, C, D, E, F, G, H, I, J, K)) binder {
	return func(v []any) func() {
		a, b, c, d, e, f, g, h, i, j, k := v[0].(A), v[1].(B), v[2].(C), v[3].(D), v[4].(E), v[5].(F), v[6].(G), v[7].(H), v[8].(I), v[9].(J), v[10].(K)
		return func() { call(a, b, c, d, e, f, g, h, i, j, k) }
	}
}

func bind12[A, B, C, D, E, F, G, H, I, J, K, L any](call func(A, B, C, D, E, F, G, H, I, J, K, L)) binder {
	return func(v []any) func() {
		a, b, c, d, e, f, g, h, i, j, k, l := v[0].(A), v[1].(B), v[2].(C), v[3].(D), v[4].(E), v[5].(F), v[6].(G), v[7].(H), v[8].(I), v[9].(J), v[10].(K), v[11].(L)
		return func() { call(a, b, c, d, e, f, g, h, i, j, k, l) }
	}
}

func bind13[A, B, C, D, E, F, G, H, I, J, K, L, M any](call func(A, B, C, D, E, F, G, H, I, J, K, L, M)) binder {
	return func(v []any) func() {
		a, b, c, d, e, f, g, h, i, j, k, l, m := v[0].(A), v[1].(B), v[2].(C), v[3].(D), v[4].(E), v[5].(F), v[6].(G), v[7].(H), v[8].(I), v[9].(J), v[10].(K), v[11].(L), v[12].(M)
		return func() { call(a, b, c, d, e, f, g, h, i, j, k, l, m) }
	}
}

func reduce3[A, B, C, R any](call func(A, B, C) R) binder {
	return func(v []any) func() {
		a, b, c, result := v[0].(A), v[1].(B), v[2].(C), v[3].([]R)
		return func() { result[0] = call(a, b, c) }
	}
}

func reduce5[A, B, C, D, E, R any](call func(A, B, C, D, E) R) binder {
	return func(v []any) func() {
		a, b, c, d, e, result := v[0].(A), v[1].(B), v[2].(C), v[3].(D), v[4].(E), v[5].([]R)
		return func() { result[0] = call(a, b, c, d, e) }
	}
}

func search3[A, B, C any](call func(A, B, C) int) binder {
	return reduce3(func(a A, b B, c C) int64 { return int64(call(a, b, c)) })
}
