; Where the manual can be read two ways, 1 builds the other reading. docs/devices/poker-3in1.md explains it.

NO_QUALIFY_PAYS_150 = 0
