/** 1,000 places in rows of 40, each linked to the next. */
export const GRID = Array.from({ length: 1000 }, (_, index) => ({
  id: `s${index}`,
  position: { x: (index % 40) * 280, y: Math.floor(index / 40) * 140 },
}))

export const GRID_LINKS = GRID.slice(1).map(({ id }, index) => ({ from: GRID[index].id, to: id }))
