# A carrier's advice of the cash that it collected on delivery. Each row is one parcel, and each advice is paid out
# as one transfer, less the fees.
name: Cash on delivery
header: [Advice, Date, Parcel, Reference, Collected, Fee]
rows: payments
columns:
  id: Parcel
  order: Reference
  date: Date
  currency: { value: EUR }
  gross: Collected
  fee: Fee
  batch: Advice
  payoutDate: Date
inShop: [Cash on delivery, COD, Nachnahme]
atBank: [Nachnahme]
dateOrder: day-first
timezone: Europe/Berlin
