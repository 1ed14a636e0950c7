# Checkout.com's settlement breakdown report. There is one file for each payout.
name: Checkout.com
header: [Type, Payment ID, Payout ID, Gross In Holding Currency, Deduction In Holding Currency]
outgoing: negative
rows:
  - are: payments
    when: { Type: Charge }
    columns: { id: Payment ID }
  - are: refunds
    when: { Type: [Refund, Partial Refund] }
  - are: disputes
    when: { Type: "Chargeback*" }
  # Voids, tokens, account updates and the payout itself each cost a fee, and have no gross.
  - are: fees
    sign: zero
columns:
  order: Reference
  payment: Payment ID
  date: Processed On
  currency: Holding Currency
  gross: Gross In Holding Currency
  fee: { minus: Deduction In Holding Currency }
  net: Net In Holding Currency
  buyerAmount: Gross In Processing Currency
  buyerCurrency: Processing Currency
  batch: Payout ID
  payoutDate: Available On
inShop: [Checkout.com]
atBank: [Checkout.com, Checkout Ltd, Checkout SAS]
timezone: UTC
decimalMark: point
# Fees have up to eight decimals, so a payout can differ from its rounded rows by a few cents.
round: true
