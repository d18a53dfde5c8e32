# The figures that the two papers print, with their digits, for reproduction.py.
# Mohammad and Kiritchenko, "WikiArt Emotions" (LREC 2018).
wikiart:
  Table 4:
    columns: [image votes, image Ag3, image Ag4, image Ag5, title votes, title Ag3, title Ag4, title Ag5, art votes, art Ag3, art Ag4, art Ag5]
    rows:
      agreeableness: 3.1 0.4 0.1 0.0 3.0 0.2 0.0 0.0 3.2 0.3 0.1 0.0
      anger: 3.4 2.0 1.2 1.0 2.0 1.3 0.8 0.8 3.5 2.0 1.3 1.0
      anticipation: 19.3 26.4 15.4 9.1 27.0 48.9 37.5 28.7 18.9 25.5 15.4 9.8
      arrogance: 4.6 3.4 1.7 1.0 3.3 1.1 0.6 0.3 4.9 3.3 1.9 1.0
      disagreeableness: 3.6 0.6 0.2 0.1 2.6 0.5 0.1 0.0 3.6 0.7 0.2 0.1
      disgust: 7.0 4.0 1.0 0.3 5.6 1.8 0.4 0.3 7.6 5.2 1.7 0.7
      fear: 11.0 14.1 9.9 9.2 6.1 6.5 5.3 5.2 10.9 13.9 10.2 8.8
      gratitude: 5.0 1.9 0.8 0.4 4.9 2.1 0.7 0.3 5.6 3.0 1.3 0.7
      happiness: 24.3 38.0 35.2 35.1 23.0 36.9 33.3 35.3 26.3 41.3 36.9 36.5
      humility: 14.0 17.3 10.8 6.7 11.2 9.9 4.5 2.6 15.2 19.7 12.0 8.2
      love: 8.1 9.1 7.3 7.3 7.7 7.4 6.5 6.4 9.1 10.1 8.1 7.7
      optimism: 11.8 10.0 3.4 1.3 11.7 9.8 3.8 1.5 13.9 14.5 5.9 2.7
      pessimism: 4.6 1.8 0.6 0.3 2.8 0.7 0.3 0.2 5.1 2.6 1.1 0.6
      regret: 2.9 0.4 0.2 0.0 2.1 0.3 0.0 0.0 3.2 0.8 0.3 0.0
      sadness: 10.2 11.6 8.0 7.2 6.0 6.1 5.4 5.4 11.0 13.0 9.2 7.9
      shame: 2.6 1.1 0.4 0.2 1.7 0.7 0.4 0.1 2.8 1.5 0.7 0.4
      shyness: 1.9 0.2 0.1 0.0 1.8 0.1 0.0 0.0 2.1 0.1 0.1 0.0
      surprise: 21.2 35.4 29.3 24.2 12.1 10.0 4.4 2.5 21.0 34.6 27.4 21.6
      trust: 17.1 23.2 17.7 16.2 17.3 23.4 19.2 19.6 19.8 27.6 21.5 20.4
      neutral: 1.2 0.2 0.0 0.0 5.9 4.8 2.7 1.9 1.2 0.2 0.0 0.0
  Table 5:
    columns: [image, title, art]
    rows:
      agreeableness: 0.0 0.1 0.0
      anger: 0.7 0.4 0.6
      anticipation: 10.3 34.9 9.2
      arrogance: 1.0 0.4 1.0
      disagreeableness: 0.2 0.2 0.1
      disgust: 1.5 1.1 2.0
      fear: 8.5 4.2 8.0
      gratitude: 0.1 0.2 0.2
      happiness: 23.9 23.8 24.9
      humility: 5.5 3.1 5.0
      love: 3.2 3.1 3.1
      optimism: 1.3 2.3 1.9
      pessimism: 0.4 0.2 0.4
      regret: 0.0 0.0 0.0
      sadness: 6.1 3.8 6.3
      shame: 0.2 0.2 0.3
      shyness: 0.1 0.0 0.1
      surprise: 25.0 4.4 23.5
      trust: 11.9 14.5 13.3
      neutral: 0.2 3.2 0.2
  Table 6:
    columns: ["% the same"]
    rows:
      image and art: 53.32
      title and art: 30.80
      image and title: 27.20
  Table 7:
    columns: ["% of ratings"]
    rows:
      3: 17.41
      2: 24.20
      1: 22.01
      0: 17.93
      -1: 8.12
      -2: 6.31
      -3: 4.02
  Table 8:
    columns: [Mean]
    rows:
      Contemporary Art: -0.07
      Modern Art: 0.67
      Post Renaissance Art: 1.52
      Renaissance Art: 1.29
      All: 0.91
  Table 9:
    columns: [none, body, face]
    rows:
      Minimalism: 0.99 0.00 0.01
      Abstract Art: 0.97 0.01 0.01
      Abstract Expressionism: 0.92 0.04 0.04
      Art Informel: 0.95 0.01 0.04
      Color Field Painting: 0.99 0.01 0.01
      Cubism: 0.49 0.07 0.45
      Expressionism: 0.19 0.10 0.71
      Impressionism: 0.22 0.09 0.69
      Lyrical Abstraction: 1.00 0.00 0.01
      Magic Realism: 0.38 0.10 0.52
      Neo-Expressionism: 0.33 0.13 0.55
      Pop Art: 0.48 0.07 0.44
      Post-Impressionism: 0.38 0.08 0.54
      Surrealism: 0.49 0.10 0.41
      Baroque: 0.12 0.06 0.82
      Neoclassicism: 0.03 0.04 0.94
      Realism: 0.17 0.10 0.74
      Rococo: 0.03 0.06 0.92
      Romanticism: 0.19 0.11 0.71
      Early Renaissance: 0.00 0.00 1.00
      High Renaissance: 0.00 0.00 1.00
      Northern Renaissance: 0.02 0.04 0.94
  Table 10:
    columns: [none, body, face]
    rows:
      gratitude: 0.21 0.05 0.74
      happiness: 0.30 0.07 0.62
      humility: 0.29 0.07 0.64
      love: 0.17 0.04 0.80
      optimism: 0.38 0.06 0.56
      trust: 0.19 0.04 0.76
      anger: 0.40 0.04 0.56
      arrogance: 0.20 0.03 0.77
      disgust: 0.57 0.04 0.38
      fear: 0.41 0.06 0.53
      pessimism: 0.44 0.06 0.50
      regret: 0.32 0.06 0.62
      sadness: 0.31 0.06 0.62
      shame: 0.22 0.08 0.71
      agreeableness: 0.29 0.05 0.65
      anticipation: 0.60 0.05 0.35
      disagreeableness: 0.49 0.05 0.46
      shyness: 0.40 0.06 0.54
      surprise: 0.71 0.04 0.25
      neutral: 0.88 0.02 0.10
  Table 11:
    columns: [Mean]
    rows:
      Minimalism: -0.07
      Abstract Art: 0.29
      Abstract Expressionism: 0.20
      Art Informel: 0.04
      Color Field Painting: 0.22
      Cubism: 0.75
      Expressionism: 0.98
      Impressionism: 1.69
      Lyrical Abstraction: 0.47
      Magic Realism: 1.29
      Neo-Expressionism: 0.39
      Pop Art: 0.48
      Post-Impressionism: 1.43
      Surrealism: 0.45
      Baroque: 1.39
      Neoclassicism: 1.56
      Realism: 1.58
      Rococo: 1.58
      Romanticism: 1.49
      Early Renaissance: 1.20
      High Renaissance: 1.50
      Northern Renaissance: 1.18
  Table 12:
    columns: [Mean]
    rows:
      gratitude: 1.87
      happiness: 1.79
      humility: 1.62
      love: 1.95
      optimism: 1.72
      trust: 1.76
      anger: 0.41
      arrogance: 0.80
      disgust: -0.38
      fear: 0.27
      pessimism: 0.39
      regret: 0.89
      sadness: 0.79
      shame: 0.48
      agreeableness: 1.60
      anticipation: 0.99
      disagreeableness: 0.60
      shyness: 1.10
      surprise: 0.49
      neutral: -0.43
  Figure 2:
    columns: [none, body, face]
    rows:
      gratitude: 0.01 0.00 0.04
      happiness: 0.19 0.20 0.22
      humility: 0.06 0.06 0.08
      love: 0.03 0.10 0.25
      optimism: 0.03 0.04 0.03
      trust: 0.02 0.06 0.15
      anger: 0.02 0.05 0.14
      arrogance: -0.01 0.02 0.08
      disgust: 0.02 0.07 0.07
      fear: 0.11 0.19 0.24
      pessimism: 0.03 0.06 0.06
      regret: -0.01 0.02 0.04
      sadness: 0.07 0.11 0.23
      shame: 0.01 0.10 0.08
      agreeableness: 0.00 0.01 0.00
      anticipation: 0.02 0.03 0.01
      disagreeableness: 0.00 0.01 0.03
      neutral: 0.01 0.00 0.00
      shyness: 0.00 0.02 0.01
      surprise: 0.06 0.11 0.07
  Figure 3:
    columns: [Mean]
    rows:
      Romanticism, love: 2.20
      Neoclassicism, love: 2.16
      Impressionism, love: 2.15
      Impressionism, optimism: 2.15
      Minimalism, disgust: -0.76
      Baroque, sadness: 1.15
  Figure 4:
    columns: [κ]
    rows:
      Baroque, fear: 0.29
      Rococo, love: 0.27
      Northern Renaissance, love: 0.31
      Northern Renaissance, sadness: 0.26
      Cubism, happiness: 0.11
  Figure 5:
    columns: [Share]
    rows:
      gratitude, trust: 0.43
      love, happiness: 0.49
      pessimism, sadness: 0.42
      regret, sadness: 0.49
      shame, sadness: 0.48
      surprise, anticipation: 0.53

# Schifanella, Redi and Aiello, "An Image is Worth More than a Thousand Favorites" (ICWSM 2015).
flickr-beauty:
  Table 3:
    columns: [Units, Judgments]
    rows:
      people: 2500 12725
      nature: 2500 15054
      animals: 2500 13269
      urban: 2500 13213
  Table 4:
    columns: [Matching %, Fleiss' κ, Cronbach's α]
    rows:
      people: 68.82 0.38 0.74
      nature: 72.65 0.27 0.71
      animals: 69.37 0.35 0.80
      urban: 73.13 0.38 0.80
