// A point is [x, y].

// The left, top, width and height.
export function boxOf(points) {
  if (!points.length) return [0, 0, 0, 0];
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
}

// The perspective that takes a unit square to those corners.
function fromSquare([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [sumX, sumY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2) || 1;
  const g = (sumX * (y3 - y2) - (x3 - x2) * sumY) / determinant;
  const h = ((x1 - x2) * sumY - sumX * (y1 - y2)) / determinant;
  const across = [x1 - x0 + g * x1, y1 - y0 + g * y1, 0, g];
  const down = [x3 - x0 + h * x3, y3 - y0 + h * y3, 0, h];
  return new DOMMatrix([...across, ...down, 0, 0, 1, 0, x0, y0, 0, 1]);
}

// A function that moves any point as four corners have moved.
export function poseBetween(before, after) {
  const matrix = fromSquare(after).multiply(fromSquare(before).inverse());
  return ([x, y]) => {
    const point = matrix.transformPoint({ x, y });
    return [point.x / point.w, point.y / point.w];
  };
}
