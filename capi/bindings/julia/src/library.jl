# Finding libevenly, and reporting its failures.

const FILE_NAME = Sys.iswindows() ? "libevenly-1.dll" :
                  Sys.isapple() ? "libevenly.1.dylib" : "libevenly.so.1"
const HOW_TO_INSTALL = """
    To install it, run this in a checkout of evenly:
        meson setup build --prefix ~/.local --libdir lib && meson install -C build
    To use one that is elsewhere, set the environment variable EVENLY_LIBRARY to its path."""

"Where the library may be. The loader's own search comes first, under the bare file name."
function candidates()
    chosen = get(ENV, "EVENLY_LIBRARY", "")
    isempty(chosen) || return [chosen]
    folders = [""]
    if !isnothing(Sys.which("pkg-config"))
        query = ignorestatus(`pkg-config --silence-errors --variable=libdir evenly`)
        push!(folders, readchomp(query))
    end
    for prefix in (joinpath(homedir(), ".local"), "/usr/local"),
        folder in ("lib", "lib64", "lib/$(Sys.ARCH)-linux-gnu")

        push!(folders, joinpath(prefix, folder))
    end
    if Sys.iswindows() # where a DLL is installed in bin, beside lib
        folders = [isempty(folder) ? "" : joinpath(dirname(folder), "bin") for folder in folders]
    end
    return unique(joinpath.(folders, FILE_NAME))
end

function __init__()
    paths = candidates()
    # A file that is there but cannot be loaded gives the loader's own error, which says why.
    found = findfirst(path -> !isnothing(Libdl.dlopen(path; throw_error = isfile(path))), paths)
    isnothing(found) && error("libevenly was not found as $(join(paths, ", ")).\n$HOW_TO_INSTALL")
    global library = paths[found]
    if evenly_abi_version() < ABI_VERSION
        error("$library is release $(version()), which is too old.\n$HOW_TO_INSTALL")
    end
end

"The loaded library's release."
version() = VersionNumber(unsafe_string(evenly_version()))

"""
A failed call. `status` is a symbol such as `:bad_data`, `:unknown_label` or `:bad_file`.
`observation` and `feature` say where, from 1, or are `nothing`.
"""
struct EvenlyError <: Exception
    status::Symbol
    message::String
    observation::Union{Int,Nothing}
    feature::Union{Int,Nothing}
end

function EvenlyError(failure::evenly_error)
    message, status = text_of(failure.message), decode(STATUS, failure.status)
    return EvenlyError(status, from_one(message), from_one(failure.row), from_one(failure.column))
end

text_of(bytes::Tuple) = String([byte % UInt8 for byte in Iterators.takewhile(!iszero, bytes)])

Base.showerror(io::IO, error::EvenlyError) = print(io, "EvenlyError: ", error.message)

"The library's number from 0 as one from 1, and its -1 as `nothing`."
from_one(number::Integer) = number < 0 ? nothing : Int(number) + 1

"The library's sentence, with its rows and columns as observations and features from 1."
function from_one(sentence::String)
    function renumber(place)
        noun, number = split(place)
        return "$(noun == "row" ? "observation" : "feature") $(parse(Int, number) + 1)"
    end
    return replace(sentence, r"\b(row|column) \d{1,18}\b" => renumber)
end

"Calls `f` with a parallel-for on that many threads, which end when it returns."
function with_threads(f, threads::Integer)
    threads == 1 && return f(nothing)
    memory, parallel = bytes_for(evenly_pool_size, threads), blank(evenly_parallel)
    pool = Ref{Ptr{evenly_pool}}()
    evenly_pool_init(threads, memory, length(memory), pool, parallel)
    GC.@preserve memory try
        return f(parallel)
    finally
        evenly_pool_destroy(pool[])
    end
end
