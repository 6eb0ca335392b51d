// Mouse, pen and finger on a panel. The stylesheet's touch-action leaves scrolling to the browser,
// which cancels the pointer when it takes a touch for a scroll.

const SLOP = 3; // pixels within which a press is still a tap

export function listen(panel, board) {
  const { stage } = panel;
  let drag = null;
  const where = (event, box) => ({ x: event.clientX - box.left, y: event.clientY - box.top });

  stage.addEventListener("pointerdown", (event) => {
    if (drag || event.button !== 0) return;
    // The box is kept, so that a sentence that grows above the panel doesn't jolt the value.
    const box = stage.getBoundingClientRect();
    const start = where(event, box);
    const held = panel.grips.find((grip) => grip.node === event.target);
    for (const grip of held ? [held] : panel.grips) {
      const gesture = grip.handle.press(start, grip === held);
      if (!gesture) continue;
      drag = { gesture, box, start, id: event.pointerId, touch: event.pointerType === "touch", moving: false };
      event.preventDefault();
      stage.setPointerCapture(event.pointerId);
      grip.node.focus({ preventScroll: true, focusVisible: false });
      board.grab(panel);
      if (gesture.jumps && !drag.touch) gesture.move(start);
      return;
    }
  }, true);

  stage.addEventListener("pointermove", (event) => {
    if (event.pointerId !== drag?.id) return;
    const to = where(event, drag.box);
    drag.moving ||= Math.hypot(to.x - drag.start.x, to.y - drag.start.y) > (drag.touch ? 3 * SLOP : SLOP);
    if (drag.moving) drag.gesture.move(to);
  });

  for (const type of ["pointerup", "pointercancel"]) {
    stage.addEventListener(type, (event) => {
      if (event.pointerId !== drag?.id) return;
      const { gesture, moving } = drag;
      drag = null;
      if (type === "pointercancel") return board.cancel(panel);
      if (!moving) gesture.tap();
      board.release(panel);
    });
  }
}
