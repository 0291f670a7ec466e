// A board to play on. The circuit starts from rest for each of its moves.

import { byId, make } from "./dom.js";
import { chooser, largest, softmax } from "./drawing.js";

const [EMPTY, CIRCUIT, VISITOR] = [0, 1, 2];
const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"];

export class Xox {
  title = "Tic-tac-toe";

  constructor({ ask, tell, inTurn, element }) {
    Object.assign(this, { ask, tell });
    this.squares = Array.from({ length: 9 }, (_, square) => make("button", { type: "button", onclick: () => inTurn(() => this.play(square)) }));
    const restart = () => inTurn(() => this.open());
    const first = Object.assign(chooser("first", "First move", [["you", "yours"], ["circuit", "the circuit's"]]), { onchange: restart });
    element.append(
      make("div", { className: "bar" }, first, make("button", { id: "new", type: "button", onclick: restart }, "New game")),
      make("div", { id: "board" }, ...this.squares),
      make("p", {}, "You are X. The percentages are the circuit's, for its last move."),
    );
  }

  get ending() {
    const hasWon = (mark) => LINES.some((line) => [...line].every((square) => this.board[square] === mark));
    return hasWon(VISITOR) ? "You win." : hasWon(CIRCUIT) ? "The circuit wins." : this.board.includes(EMPTY) ? "" : "A draw.";
  }

  async open() {
    [this.board, this.shares] = [Array(9).fill(EMPTY), []];
    if (byId("first").value === "circuit") await this.reply();
    this.draw();
  }

  async play(square) {
    if (this.board[square] !== EMPTY || this.ending) return;
    [this.board[square], this.shares] = [VISITOR, []];
    if (!this.ending) await this.reply();
    this.draw();
  }

  async reply() {
    const { outputs } = await this.ask({ restart: true, shown: this.board });
    this.shares = softmax(outputs).map((share, square) => (this.board[square] === EMPTY ? `${Math.round(100 * share)}%` : ""));
    this.board[largest(outputs)] = CIRCUIT;
  }

  draw() {
    this.squares.forEach((button, square) => {
      const mark = ["", "O", "X"][this.board[square]];
      button.replaceChildren(make("span", {}, mark), make("small", {}, this.shares[square] ?? ""));
      button.className = ["", "theirs", "yours"][this.board[square]];
      button.ariaLabel = `Row ${Math.floor(square / 3) + 1}, column ${(square % 3) + 1}: ${mark || "empty"}`;
    });
    this.tell(this.ending || "Your move.");
  }
}
