# julia weigh.jl DATA.csv MODEL: prints a weight for each row, and saves the model.
# The file has a header, and its last column is a label.
using Evenly

length(ARGS) == 2 || error("usage: julia weigh.jl DATA.csv MODEL")
table = stack(split(line, ',') for line in readlines(ARGS[1])[2:end])
X = parse.(Float32, table[1:end-1, :]) # one observation a column
labels = table[end, :]

Evenly.save(ARGS[2], Evenly.fit(X; labels))

model = Evenly.load(ARGS[2])
weights = Evenly.weigh(model, X; labels)
foreach(println, weights)

kept = Evenly.select(model, X, length(labels) ÷ 10; labels)
@info "Weighed $(length(weights)) rows" weights.summary.ess_fraction size(X[:, kept])
