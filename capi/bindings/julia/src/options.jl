# Keywords into the structs of a job, by the library's table.

"""
    options(job)

Each option of a job, such as `:fit` or `:select`, with its `name`, `help`, `range` and `initial`.
"""
function options(job::Symbol)
    number = encode(JOB, "job", job)
    return [output(evenly_option_info, evenly_option_describe, number, i - 1)
            for i in 1:evenly_option_count(number)]
end

const KNOWN_OPTIONS = Dict{Symbol,Any}()
const KNOWN_OPTIONS_LOCK = ReentrantLock()

function setting(job::Symbol, name, value)
    known = lock(() -> get!(() -> options(job), KNOWN_OPTIONS, job), KNOWN_OPTIONS_LOCK)
    place = findfirst(option -> string(name) in (option.name, option.short_name), known)
    if isnothing(place)
        listed = join((option.name for option in known), ", ")
        throw(ArgumentError("there is no option $name; the options are $listed"))
    end
    value isa Real && return isinteger(value) ? string(BigInt(value)) : string(Float64(value))
    words = split(replace(something(known[place].words, ""), '-' => '_'), '|')
    if value isa Symbol && !(string(value) in words)
        throw(ArgumentError("$name is $(repr(value)); use one of $(join(words, ", "))"))
    end
    return string(value)
end

"The structs of a job, with the keywords laid over its defaults."
function job_options(job::Symbol, keywords; model = nothing)
    texts = Names(String[text for (name, value) in pairs(keywords)
                         for text in (string(name), setting(job, name, value))])
    structs = (fit = blank(evenly_fit_options), weights = blank(evenly_weight_options),
               audit = blank(evenly_audit_options),
               selection = blank(evenly_selection_options), tune = blank(evenly_tune_options),
               collector = blank(evenly_collector_options), risk = blank(evenly_risk_options),
               load = blank(evenly_load_options),
               weighing = blank(evenly_weighing_options))
    out = blank(evenly_job_options)
    out.job = encode(JOB, "job", job)
    GC.@preserve texts structs model begin
        out.model = address(model)
        foreach(name -> setproperty!(out, name, address(structs[name])), keys(structs))
        # A setting is two pointers to text.
        evenly_options_set(Ptr{evenly_setting}(pointer(texts)), length(keywords), out)
    end
    return structs
end
