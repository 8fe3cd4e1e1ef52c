// One HTTP request at a time, off the world thread, with one deadline for all of it.
//
// Lua asks for the outcome and is never called back, so a reload leaves nothing dangling.

#include "RealmctlLua.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>

#include <atomic>
#include <chrono>
#include <future>
#include <list>
#include <optional>
#include <regex>
#include <stdexcept>
#include <string>

namespace Realmctl
{
    namespace
    {
        namespace asio = boost::asio;
        namespace http = boost::beast::http;
        using asio::ip::tcp;
        using namespace std::chrono_literals;

        constexpr auto Deadline = 10s;
        constexpr auto GraceAtShutdown = 1s;
        constexpr std::size_t MaxReplyBytes = 4 * 1024 * 1024;
        constexpr std::size_t MaxUrlBytes = 2048;
        // An abandoned request can stay inside a name lookup, which nothing interrupts.
        constexpr std::size_t MaxThreads = 4;

        struct Request
        {
            std::string url;
            std::string token;
            std::optional<std::string> json;
        };

        // With status 0, the text says what went wrong.
        struct Outcome
        {
            unsigned status;
            std::string text;
        };

        class Exchange
        {
        public:
            explicit Exchange(std::atomic<bool> const& abandoned) : _abandoned(abandoned) { }

            Outcome Run(Request const& request)
            {
                static std::regex const shape(R"(http(s?)://((\[([^\]]+)\]|[^:/]+)(?::(\d+))?)(/[!-~]*))");
                std::smatch url;
                if (!std::regex_match(request.url, url, shape))
                    throw std::runtime_error("that is no URL");
                bool const secure = url.length(1) > 0;
                std::string const host = url[4].matched ? url[4] : url[3];

                _message.method(request.json ? http::verb::post : http::verb::get);
                _message.target(url.str(6));
                _message.set(http::field::host, url.str(2));
                _message.set(http::field::authorization, "Bearer " + request.token);
                _message.keep_alive(false);
                if (request.json)
                {
                    _message.set(http::field::content_type, "application/json");
                    _message.body() = *request.json;
                }
                _message.prepare_payload();

                Connect(host, url[5].matched ? url.str(5) : secure ? "443" : "80");
                return secure ? TalkSecurely(host) : Talk(_socket);
            }

        private:
            auto Done()
            {
                return [this](boost::system::error_code error, auto&&...) { _finished = error; };
            }

            // After a throw the context never runs again, so no handler outlives what it refers to.
            void Await()
            {
                for (_finished.reset(); !_finished; _context.run_for(20ms))
                {
                    if (_abandoned || std::chrono::steady_clock::now() > _until)
                        throw std::runtime_error("timed out");
                    _context.restart();
                }
                if (*_finished)
                    throw std::runtime_error(_finished->message());
            }

            void Connect(std::string const& host, std::string const& port)
            {
                asio::async_connect(_socket, tcp::resolver(_context).resolve(host, port), Done());
                Await();
            }

            Outcome TalkSecurely(std::string const& host)
            {
                static asio::ssl::context trust = []
                {
                    asio::ssl::context context(asio::ssl::context::tls_client);
                    context.set_default_verify_paths();
                    context.set_verify_mode(asio::ssl::verify_peer);
                    return context;
                }();
                asio::ssl::stream<tcp::socket&> stream(_socket, trust);
                stream.set_verify_callback(asio::ssl::host_name_verification(host));
                SSL_set_tlsext_host_name(stream.native_handle(), host.c_str());
                stream.async_handshake(asio::ssl::stream_base::client, Done());
                Await();
                return Talk(stream);
            }

            template <typename Stream>
            Outcome Talk(Stream& stream)
            {
                http::async_write(stream, _message, Done());
                Await();
                _reply.body_limit(MaxReplyBytes);
                http::async_read(stream, _buffer, _reply, Done());
                Await();
                return {_reply.get().result_int(), std::move(_reply.get().body())};
            }

            std::atomic<bool> const& _abandoned;
            std::chrono::steady_clock::time_point const _until = std::chrono::steady_clock::now() + Deadline;
            std::optional<boost::system::error_code> _finished;
            http::request<http::string_body> _message;
            http::response_parser<http::string_body> _reply;
            boost::beast::flat_buffer _buffer;
            asio::io_context _context;
            tcp::socket _socket{_context};
        };

        Outcome Perform(Request const& request, std::atomic<bool> const& abandoned)
        {
            try
            {
                return Exchange(abandoned).Run(request);
            }
            catch (std::exception const& error)
            {
                return {0, error.what()};
            }
        }

        struct Flight
        {
            std::atomic<bool> abandoned = false;
            std::future<Outcome> outcome;

            bool HasLanded() const { return outcome.wait_for(0s) == std::future_status::ready; }
        };

        // Only the last can be of interest. Lua's own lock guards this.
        std::list<Flight> flights;

        // Returns what went wrong, if anything did.
        char const* Launch(Request request)
        {
            for (Flight& flight : flights)
                flight.abandoned = true;
            // Dropping one that has not landed would wait for its thread.
            flights.remove_if([](Flight const& flight) { return flight.HasLanded(); });
            if (flights.size() >= MaxThreads)
                return "earlier requests are still looking up the host's name";
            Flight& flight = flights.emplace_back();
            try
            {
                flight.outcome = std::async(
                    std::launch::async, Perform, std::move(request), std::cref(flight.abandoned));
                return nullptr;
            }
            catch (std::system_error const&)
            {
                flights.pop_back();
                return "the system has no thread to spare";
            }
        }

        // RealmctlHttpStart(url, token[, json]): nothing, or why it did not start.
        int HttpStart(lua_State* L)
        {
            std::size_t urlBytes = 0, jsonBytes = 0;
            char const* url = luaL_checklstring(L, 1, &urlBytes);
            char const* token = luaL_checkstring(L, 2);
            char const* json = luaL_optlstring(L, 3, nullptr, &jsonBytes);
            luaL_argcheck(L, urlBytes <= MaxUrlBytes, 1, "too long");
            char const* problem = Launch(
                {url, token, json ? std::optional(std::string(json, jsonBytes)) : std::nullopt});
            lua_pushstring(L, problem);
            return 1;
        }

        // RealmctlHttpOutcome(): nothing yet, or once: the status and the body, or 0 and why not.
        int HttpOutcome(lua_State* L)
        {
            if (flights.empty() || flights.back().abandoned || !flights.back().HasLanded())
                return 0;
            Outcome const outcome = flights.back().outcome.get();
            flights.pop_back();
            lua_pushinteger(L, outcome.status);
            lua_pushlstring(L, outcome.text.data(), outcome.text.size());
            return 2;
        }
    }

    void AddHttpCalls(lua_State* L)
    {
        AddGlobals(L, {{"RealmctlHttpStart", HttpStart}, {"RealmctlHttpOutcome", HttpOutcome}});
    }

    // The last request tells realmctl of the shutdown, so it gets a moment.
    void FinishHttp()
    {
        for (Flight& flight : flights)
        {
            flight.outcome.wait_for(GraceAtShutdown);
            flight.abandoned = true;
        }
        flights.clear();
    }
}
