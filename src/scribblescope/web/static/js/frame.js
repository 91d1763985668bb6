// Turning and cropping a page. The crop is kept in fractions of the page before it is turned.

import { data, find, findAll, reporting, request } from "./page.js";

const dialog = find("#frame");
const canvas = find("canvas", dialog);
const picture = new Image();
const WHOLE = [0, 0, 1, 1];
const SMALLEST = 0.03;
let { rotation, crop } = data.frame;
let anchor = null;

const clamp = (value) => Math.min(Math.max(value, 0), 1);
const span = ([ax, ay], [bx, by]) => [
  Math.min(ax, bx),
  Math.min(ay, by),
  Math.max(ax, bx),
  Math.max(ay, by),
];

/** Turn a box clockwise about the middle of the page. */
function turn([left, top, right, bottom], degrees) {
  return degrees % 360
    ? turn([1 - bottom, left, 1 - top, right], degrees - 90)
    : [left, top, right, bottom];
}

function draw() {
  const { width, height } = picture;
  if (!width) return;
  [canvas.width, canvas.height] = rotation % 180 ? [height, width] : [width, height];
  const pen = canvas.getContext("2d");
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.rotate((rotation * Math.PI) / 180);
  pen.translate(-width / 2, -height / 2);
  pen.drawImage(picture, 0, 0);
  const [left, top, right, bottom] = crop ?? WHOLE;
  pen.rect(0, 0, width, height);
  pen.rect(left * width, top * height, (right - left) * width, (bottom - top) * height);
  pen.fillStyle = "#22262b88";
  pen.fill("evenodd");
}

/** Set the crop from a box in the turned picture. */
function setCrop(box) {
  if (box[2] - box[0] > SMALLEST && box[3] - box[1] > SMALLEST) crop = turn(box, 360 - rotation);
  draw();
}

function locate({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  return [clamp((clientX - box.left) / box.width), clamp((clientY - box.top) / box.height)];
}

canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  anchor = locate(event);
});
canvas.addEventListener("pointermove", (event) => anchor && setCrop(span(anchor, locate(event))));
canvas.addEventListener("lostpointercapture", () => {
  anchor = null;
});
canvas.addEventListener("keydown", (event) => {
  const move = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] }[
    event.key
  ];
  if (!move) return;
  event.preventDefault();
  const box = turn(crop ?? WHOLE, rotation);
  const side = move[0] + (event.shiftKey ? 2 : 0);
  box[side] = clamp(box[side] + 0.02 * move[1]);
  setCrop(box);
});

for (const button of findAll("[data-turn]")) {
  button.addEventListener("click", () => {
    rotation = (rotation + Number(button.dataset.turn)) % 360;
    draw();
  });
}
find("#uncrop").addEventListener("click", () => {
  crop = null;
  draw();
});
find("[data-open='#frame']").addEventListener("click", () => {
  ({ rotation, crop } = data.frame);
  picture.onload = draw;
  picture.src = `/drawings/${data.drawing}/original`;
});

const apply = reporting(async () => {
  if (`${[rotation, crop]}` === `${[data.frame.rotation, data.frame.crop]}`) return dialog.close();
  await request("PUT", `/api/drawings/${data.drawing}/frame`, { rotation, crop });
  location.reload();
}, dialog);
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  apply();
});
