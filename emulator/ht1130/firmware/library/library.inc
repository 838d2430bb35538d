; What every card game on an htg12n0 needs. docs/reference/library.md describes it.

.include "memory.asm"
.include "frame.asm"
.include "keys.asm"
.include "random.asm"
.include "deck.asm"
.include "numbers.asm"
.include "digits.asm"
.include "cards.asm"
