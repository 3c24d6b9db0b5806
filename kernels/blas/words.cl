// A scalar as 32-bit words. A union would go through memory.

#define WORDS (int)(sizeof(scalar) / 4)
#if DOUBLE && COMPLEX
INLINE uint4 words_of(scalar value) { return as_uint4(value); }
INLINE scalar from_words(uint4 words) { return as_double2(words); }
#elif DOUBLE
INLINE uint4 words_of(scalar value) { return as_uint2(value).xyxy; }
INLINE scalar from_words(uint4 words) { return as_double(words.xy); }
#elif COMPLEX
INLINE uint4 words_of(scalar value) { return as_uint2(value).xyxy; }
INLINE scalar from_words(uint4 words) { return as_float2(words.xy); }
#else
INLINE uint4 words_of(scalar value) { return as_uint(value); }
INLINE scalar from_words(uint4 words) { return as_float(words.x); }
#endif
