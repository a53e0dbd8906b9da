// Rebuilds a room's frames from their changes. internal/delta writes them, and docs/site.md gives the format.

const [opCopy, opInsert, opSeek] = [1, 3, 5];
const [maxPlaces, maxValue, maxText] = [5, 1e14, 16 << 20];

/**
 * A number that has just changed. Its value and its last step are in units of its last place.
 * @typedef {{at: number, end: number, value: number, step: number, places: number}} Moving
 */

/** @param {boolean} ok */
function check(ok) {
  if (!ok) throw new Error("A frame's changes are corrupt.");
}

/** @param {number} coded */
const unzigzag = (coded) => (coded % 2 ? -(coded + 1) / 2 : coded / 2);

/** @param {number} byte */
const isNumeric = (byte) => (byte >= 48 && byte <= 57) || byte === 45 || byte === 46;

/** A text that is being written, or was written last. */
class TextBuffer {
  bytes = new Uint8Array(1024);
  length = 0;
  /** @type {Moving[]} */
  moving = [];

  /** @param {ArrayLike<number>} more */
  append(more) {
    const length = this.length + more.length;
    check(length <= maxText);
    if (length > this.bytes.length) {
      const grown = new Uint8Array(2 * length);
      grown.set(this.bytes);
      this.bytes = grown;
    }
    this.bytes.set(more, this.length);
    this.length = length;
  }

  /**
   * @param {number} value
   * @param {number} step
   * @param {number} places
   */
  appendNumber(value, step, places) {
    check(places <= maxPlaces && Math.abs(value) < maxValue);
    const at = this.length;
    // With so few digits, the shortest form of the quotient is exact.
    this.append(Array.from(String(value / 10 ** places), (digit) => digit.charCodeAt(0)));
    this.moving.push({ at, end: this.length, value, step, places });
  }
}

export class DeltaDecoder {
  #last = new TextBuffer();
  #next = new TextBuffer();
  /** @type {Uint8Array} */
  #message = new Uint8Array();
  #read = 0;

  /**
   * Applies a message, and returns the newest text, which is valid until the next call.
   * @param {Uint8Array} message
   */
  decode(message) {
    this.#message = message;
    for (this.#read = 0; this.#read < message.length; [this.#last, this.#next] = [this.#next, this.#last]) this.#decodeText();
    return this.#last.bytes.subarray(0, this.#last.length);
  }

  #decodeText() {
    const [old, next] = [this.#last, this.#next];
    [next.length, next.moving] = [0, []];
    for (let cursor = 0, moving = 0, op = this.#varint(); op !== opCopy; op = this.#varint()) {
      const count = Math.floor(op / 8);
      if (op % 2 === 0) {
        while (old.moving[moving - 1]?.at >= cursor) moving--;
        while (old.moving[moving]?.at < cursor) moving++;
        check(moving < old.moving.length);
        const was = old.moving[moving];
        const step = was.step + unzigzag(op / 2);
        next.append(old.bytes.subarray(cursor, was.at));
        next.appendNumber(was.value + step, step, was.places);
        cursor = was.end;
      } else if (op % 8 === opCopy) {
        check(cursor + count <= old.length);
        next.append(old.bytes.subarray(cursor, (cursor += count)));
      } else if (op % 8 === opInsert) {
        check(this.#read + count <= this.#message.length);
        next.append(this.#message.subarray(this.#read, (this.#read += count)));
        cursor += count;
      } else if (op % 8 === opSeek) {
        cursor += unzigzag(count);
      } else {
        next.appendNumber(unzigzag(this.#varint()), unzigzag(this.#varint()), count);
        while (cursor < old.length && isNumeric(old.bytes[cursor])) cursor++;
      }
      check(cursor >= 0 && cursor <= maxText);
    }
  }

  #varint() {
    for (let value = 0, scale = 1; ; scale *= 128) {
      check(this.#read < this.#message.length && scale < 2 ** 64);
      const byte = this.#message[this.#read++];
      value += (byte & 127) * scale;
      check(value < 2 ** 53);
      if (byte < 128) return value;
    }
  }
}
