"""What the wiring check judges."""

from segbench.spec.record import Clause

CONTACT, KEYS, BUZZER, STUCK, BRIDGED, STEADY = CLAUSES = (
    Clause("wiring.contact", "Wiring", "Every COM and SEG pin is driven, and touched by its probe."),
    Clause("wiring.keys", "Wiring", "Every key has an effect."),
    Clause("wiring.buzzer", "Wiring", "The buzzer's pin is driven."),
    Clause("wiring.stuck-segments", "Wiring", "No segment is stuck on or off."),
    Clause("wiring.bridged-segments", "Wiring", "No two SEGs are joined."),
    Clause("wiring.steady-lamps", "Wiring", "Every lamp is dark at some time.", assumption=True),
)
