package engine

// Choose is the selection rule, which tests apply to hardware that the machine lacks.
var Choose = choose

// SlotBytes and SlotCount describe the staging memory.
const SlotBytes, SlotCount = slotBytes, slotCount

// FirstCollection is how much device memory arrays hold before dropped ones are looked for.
const FirstCollection = firstCollection
