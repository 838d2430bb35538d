// The buzzer. Tones arrive in bursts, stamped with the unit's time, and are played a moment late to keep their rhythm.

const [DELAY, LATEST, VOLUME] = [0.08, 0.4, 0.04];

export class Buzzer {
  #context = null;
  #offset = -Infinity;
  #last = 0;

  // A browser allows sound only after a click or a key.
  wake() {
    if (this.#context) return void this.#context.resume();
    const context = (this.#context = new AudioContext());
    const buffer = context.createBuffer(1, context.sampleRate, context.sampleRate);
    buffer.getChannelData(0).forEach((_, index, samples) => (samples[index] = Math.random() < 0.5 ? -1 : 1));
    this.square = new OscillatorNode(context, { type: "square" });
    this.hiss = new AudioBufferSourceNode(context, { buffer, loop: true });
    [this.squareGain, this.hissGain] = [this.square, this.hiss].map((source) => {
      const gain = new GainNode(context, { gain: 0 });
      source.connect(gain).connect(context.destination);
      source.start();
      return gain.gain;
    });
  }

  play(tones, speed) {
    if (!this.#context) return;
    const now = this.#context.currentTime;
    for (const [t, hz, noise] of tones) {
      const lead = t / speed + this.#offset - now;
      if (lead < 0 || lead > LATEST) this.#offset = now + DELAY - t / speed;
      this.#set(Math.max(this.#last, t / speed + this.#offset), hz, noise);
    }
  }

  // Drops whatever was to come.
  sound(hz, noise) {
    if (!this.#context) return;
    for (const each of [this.squareGain, this.hissGain, this.square.frequency, this.hiss.playbackRate]) {
      each.cancelScheduledValues(0);
    }
    this.#set(this.#context.currentTime, hz, noise);
  }

  #set(when, hz, noise) {
    const rate = this.#context.sampleRate;
    this.#last = when;
    if (hz && noise) this.hiss.playbackRate.setValueAtTime((2 * hz) / rate, when);
    else if (hz) this.square.frequency.setValueAtTime(Math.min(hz, rate / 2), when);
    this.squareGain.setValueAtTime(hz && !noise ? VOLUME : 0, when);
    this.hissGain.setValueAtTime(hz && noise ? VOLUME : 0, when);
  }
}
