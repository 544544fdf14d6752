# Model-written definitions and clue words for ten words of CoarseWSD-20 (Loureiro et al. 2021).
apple:
  apple_apple_inc.:
    definition: an American technology company that makes computers, phones and software
    seeds: [computer, iphone, software]
  apple_apple:
    definition: the round edible fruit of a tree that is grown in orchards
    seeds: [fruit, tree, juice]
bank:
  bank_bank:
    definition: a financial institution that takes deposits and lends money
    seeds: [money, loan, financial]
  bank_bank_(geography):
    definition: the land along the side of a river or stream
    seeds: [river, stream, shore]
bass:
  bass_bass_guitar:
    definition: an electric guitar with four low strings, played in rock and pop bands
    seeds: [guitar, drums, band]
  bass_bass_(voice_type):
    definition: the lowest male singing voice in an opera or a choir
    seeds: [soprano, opera, choir]
  bass_double_bass:
    definition: the largest bowed string instrument, played upright in orchestras and in jazz
    seeds: [double, cello, jazz]
chair:
  chair_chairman:
    definition: the person who presides over a committee, a board or a department
    seeds: [committee, board, elected]
  chair_chair:
    definition: a piece of furniture with legs and a back, for one person to sit on
    seeds: [table, sit, furniture]
crane:
  crane_crane_(machine):
    definition: a tall machine that lifts and moves heavy loads on ships and building sites
    seeds: [lift, cargo, construction]
  crane_crane_(bird):
    definition: a large wading bird with long legs and a long neck
    seeds: [bird, species, heron]
digit:
  digit_numerical_digit:
    definition: a single symbol that is used to write numbers
    seeds: [number, decimal, binary]
  digit_digit_(anatomy):
    definition: a finger or toe on the hand or foot of a person or an animal
    seeds: [finger, toe, limb]
java:
  java_java:
    definition: an island of Indonesia, on which Jakarta stands
    seeds: [island, indonesia, sumatra]
  java_java_(programming_language):
    definition: an object-oriented programming language for writing computer software
    seeds: [programming, software, code]
pitcher:
  pitcher_pitcher:
    definition: the baseball player who throws the ball to the batter
    seeds: [baseball, league, game]
  pitcher_pitcher_(container):
    definition: a jug with a handle and a spout, for holding and pouring liquids
    seeds: [water, jug, pour]
seal:
  seal_pinniped:
    definition: a marine mammal with flippers that eats fish and breeds on the shore
    seeds: [whale, sea, fur]
  seal_seal_(musician):
    definition: a British singer and songwriter who has recorded pop and soul albums
    seeds: [singer, album, song]
  seal_seal_(emblem):
    definition: an official emblem or stamp that is used to authenticate documents
    seeds: [official, emblem, wax]
  seal_seal_(mechanical):
    definition: a gasket or other device that joins parts tightly and prevents leaks
    seeds: [pressure, leak, valve]
square:
  square_square:
    definition: a flat shape with four equal sides and four right angles
    seeds: [shape, triangle, side]
  square_square_(company):
    definition: a Japanese company that developed and published video games
    seeds: [game, fantasy, enix]
  square_town_square:
    definition: an open public space in the centre of a town, surrounded by buildings
    seeds: [town, street, market]
  square_square_number:
    definition: a number that is the product of an integer and itself
    seeds: [integer, sum, prime]
