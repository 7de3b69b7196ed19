follows: "1.7.1"
evidence: notes
