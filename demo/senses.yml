# The files in this folder are model-written and model-labelled.
plant:
  factory:
    definition: a building where things are manufactured
    seeds: [manufacturing, power, workers, company]
  living:
    definition: a living thing that grows in soil
    seeds: [leaves, grow, garden]
    examples: ["Water the plant twice a week."]
bank:
  finance:
    definition: a business that keeps and lends money
    seeds: [loan, money, account]
  river:
    definition: the sloping land beside a river or stream
    seeds: [river, stream, boat]
