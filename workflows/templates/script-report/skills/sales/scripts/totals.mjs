// The step's input comes as the last argument.
const sales = JSON.parse(process.argv.at(-1))

const totals = [...Map.groupBy(sales, ({ product }) => product)].map(([product, rows]) => ({
  product,
  units: rows.reduce((sum, { units }) => sum + units, 0),
  revenue: rows.reduce((cents, { units, price }) => cents + units * Math.round(price * 100), 0) / 100,
}))

console.log(JSON.stringify(totals.sort((a, b) => b.revenue - a.revenue)))
