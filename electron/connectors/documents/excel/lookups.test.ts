import { expect, test } from 'vitest'
import { read } from '../registry.ts'
import { workbookOf } from '../testing/workbook.ts'

const PRICES = [
  ['item', 'kind', 'price'],
  ['Tea', 'drink', 3],
  [null, null, 100],
  ['A-1', 'Drink', 4.5],
  ['Mug', 'ware', 8],
]

test.each([
  ['VLOOKUP("tea",Prices!A:C,3,FALSE)', '3'],
  ['VLOOKUP(A2,Prices!$A$2:$C$5,2,0)', 'Drink'],
  ['IFERROR(VLOOKUP("Pot",Prices!A:C,3,FALSE),"none")', 'none'],
  ['SUMIF(Prices!B:B,"drink",Prices!C:C)', '7.5'],
  ['SUMIF(Prices!C2:C5,">="&4.5)', '112.5'],
  ['SUMIFS(Prices!C:C,Prices!B:B,"drink",Prices!C:C,"<4")', '3'],
  ['COUNTIF(Prices!A:A,A2)', '1'],
  ['COUNTIFS(Prices!B:B,"ware",Prices!C:C,8)', '1'],
  ['VLOOKUP("Tea",Prices!A:C,3)', '#UNCALCULATED'],
  ['VLOOKUP("T*",Prices!A:C,3,FALSE)', '#UNCALCULATED'],
  ['COUNTIF(Prices!B:B,"<>ware")', '#UNCALCULATED'],
  ['COUNTIF(Prices!C:C,"Jan 3")', '#UNCALCULATED'],
  ['SUMIF(Prices!A:B,"Tea",Prices!C:C)', '#UNCALCULATED'],
])('%s with no stored result is %s', async (formula, shown) => {
  const bytes = workbookOf({
    Orders: [
      ['item', 'result'],
      ['a-1', `=${formula}`],
    ],
    Prices: PRICES,
  })
  const { text } = await read({ name: 'a.xlsx', bytes, as: 'text' }, () => undefined)
  expect(text).toContain(`a-1,${shown}\n`)
})
