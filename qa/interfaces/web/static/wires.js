// Lines that join elements, drawn over their container and again whenever it changes size.

const SVG = "http://www.w3.org/2000/svg";

/** `route(boxes)` lists the wires as {points, classes}. `boxes(element)` gives its line boxes in the container. */
export function wire(container, route) {
  const canvas = document.createElementNS(SVG, "svg");
  canvas.classList.add("wires");
  canvas.ariaHidden = true;
  container.append(canvas);
  const draw = () => {
    if (!container.offsetWidth) return;
    const frame = container.getBoundingClientRect();
    const boxes = (element) =>
      Array.from(
        element.getClientRects(),
        (box) => new DOMRect(box.x - frame.x, box.y - frame.y, box.width, box.height),
      );
    canvas.replaceChildren(...route(boxes).map(arrow));
  };
  new ResizeObserver(draw).observe(container);
  return draw;
}

/** A line through points, with rounded corners and a head on the last. */
function arrow({ points, classes }) {
  const corners = points.slice(1, -1).map((corner, i) => {
    return `L${towards(corner, points[i], 7)} Q${corner} ${towards(corner, points[i + 2], 7)}`;
  });
  const [x, y] = points.at(-1);
  const angle = Math.atan2(points.at(-2)[1] - y, points.at(-2)[0] - x);
  const barb = (turn) => [x + 4.5 * Math.cos(angle + turn), y + 4.5 * Math.sin(angle + turn)];
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", `M${points[0]} ${corners.join(" ")} L${x},${y} M${barb(0.6)} L${x},${y} L${barb(-0.6)}`);
  path.classList.add(...classes);
  return path;
}

/** The point at a distance from one point towards another, and no more than half way. */
function towards([x, y], [toX, toY], distance) {
  const share = Math.min(distance / Math.hypot(toX - x, toY - y), 0.5);
  return [x + (toX - x) * share, y + (toY - y) * share];
}
